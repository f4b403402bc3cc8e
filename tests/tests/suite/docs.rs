//! What we ship and what we say stay true.

use faunarium_tests::repository;

use crate::command::{faunarium_in, stdout};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn the_models_are_short() {
    let lines = |files: &[&str]| {
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("--");
        // How it is shown to a class comes last, and is no part of the model.
        let model = |file: &&str| read(file).split("\n  screen:").next().unwrap().to_owned();
        files.iter().map(|file| model(file).lines().map(str::trim).filter(is_code).count()).sum::<usize>()
    };
    assert!(lines(&["species/sheep.lua", "species/wolf.lua", "scenarios/wolf-sheep/scenario.yaml"]) <= 45);
    assert!(lines(&["species/boid.lua", "scenarios/boids/scenario.yaml"]) <= 25);
}

#[test]
fn each_scenario_has_its_readme() {
    for name in faunarium_tests::built_in_scenarios() {
        let readme = read(&format!("scenarios/{name}/README.md"));
        crate::assert_says(&readme, &["## Purpose", "## Rules", "## What to watch", "## Things to try"]);
    }
}

#[test]
fn the_reference_is_made_from_the_annotations() {
    let (path, page) = (repository().join("docs/api.md"), faunarium::reference::page());
    if std::env::var_os("FAUNARIUM_WRITE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
        std::fs::write(
            repository().join("engine/api/scenario.schema.json"),
            faunarium::project::scenario_schema(),
        )
        .unwrap();
    }
    assert!(read("docs/api.md") == page, "run this test with FAUNARIUM_WRITE_DOCS=1");
}

#[test]
fn the_committed_schema_is_current() {
    let advice = "run the tests of the docs with FAUNARIUM_WRITE_DOCS=1";
    assert!(read("engine/api/scenario.schema.json") == faunarium::project::scenario_schema(), "{advice}");
}

/// Each page has a folder. A block that opens with a file's name is written there, and each `faunarium`
/// command is run there, but for the one that needs Slurm.
#[test]
fn the_examples_in_the_manual_run() {
    let pages = std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([repository().join("README.md")])
    {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        let run = |line: &str| {
            let words: Vec<&str> = line.split(" #").next().unwrap().split_whitespace().collect();
            let output = faunarium_in(folder.path(), &words[1..]);
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.success() && !said.contains("warning"),
                "{}: {line}\n{said}",
                page.display()
            );
            stdout(&output)
        };
        run("faunarium new my-model");
        for (language, code) in
            text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
        {
            match language {
                "sh" => code
                    .lines()
                    .filter(|line| line.starts_with("faunarium ") && !line.contains("--slurm"))
                    .for_each(|line| drop(run(line))),
                // What a command prints.
                "console" => {}
                // The Python package's tests run these.
                "python" | "r" => {}
                "lua" if page.ends_with("README.md") => {}
                _ => {
                    let name = code.lines().next().unwrap().trim_start_matches(['-', '#', ' ']);
                    assert!(
                        name.contains('.') && !name.contains(' '),
                        "{}: name the file of {code}",
                        page.display()
                    );
                    let path = folder.path().join(name);
                    std::fs::create_dir_all(path.parent().unwrap())
                        .and_then(|()| std::fs::write(path, code))
                        .unwrap();
                }
            }
        }
        if folder.path().join("scenario.yaml").exists() {
            assert!(!run("faunarium run . --seed 1 --ticks 120 --json").contains("\"agent_steps\":0,"));
        }
        if folder.path().join("dark.yaml").exists() {
            run("faunarium run . --set species.moth.genome=dark.yaml");
        }
        if folder.path().join("species/tests").exists() {
            crate::assert_says(&run("faunarium test species"), &["2 passed, 0 failed"]);
        }
    }
}

#[test]
fn the_manuals_links_lead_somewhere() {
    let folders =
        std::fs::read_dir(repository().join("scenarios")).unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.chain([repository().into(), repository().join("docs"), repository().join("engine")])
    {
        let pages = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        for page in pages.filter(|path| path.extension().is_some_and(|end| end == "md")) {
            let text = std::fs::read_to_string(&page).unwrap();
            for link in text
                .split("](")
                .skip(1)
                .map(|rest| rest.split_once(')').unwrap().0)
                .filter(|link| !link.contains(':'))
            {
                let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
                let target = if file.is_empty() { page.clone() } else { folder.join(file) };
                let slug = |line: &str| {
                    line.to_lowercase().replace(['`', '\'', ',', '#'], "").trim().replace(' ', "-")
                };
                let has_heading = || {
                    std::fs::read_to_string(&target)
                        .unwrap()
                        .lines()
                        .any(|line| line.starts_with('#') && slug(line) == anchor)
                };
                assert!(
                    target.exists() && (anchor.is_empty() || has_heading()),
                    "{}: {link}",
                    page.display()
                );
            }
        }
    }
}
