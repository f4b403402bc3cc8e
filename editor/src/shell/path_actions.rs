//! The path that a dialog suggests, and what is done with the one that is chosen.

use std::path::{Path, PathBuf};

use faunarium::project::{DataFile, check_genome, create, write_file};

use crate::context::{Action, Departure, Export, PathKind, PathPurpose, Question, Request, StoredGenome};
use crate::project::Project;
use crate::storage::{Folders, file_stem, read_text};

pub fn suggest_path(purpose: &PathPurpose, project: Option<&Project>, folders: &Folders) -> PathBuf {
    let name = project.map_or("model", |project| &project.view().model.name);
    let model_folder =
        project.and_then(|project| project.state.documents.model_folder()).unwrap_or(&folders.models);
    let ending = match purpose {
        PathPurpose::Open => {
            return folders
                .models
                .ancestors()
                .find(|folder| folder.is_dir())
                .unwrap_or(model_folder)
                .join("");
        }
        PathPurpose::AddData | PathPurpose::LoadGenome | PathPurpose::Results => {
            return model_folder.join("");
        }
        PathPurpose::NewModel(_) => return folders.unused("my-model"),
        PathPurpose::OwnCopy => return folders.unused(name),
        PathPurpose::Export(Export::Run) => ".fauna",
        PathPurpose::Export(Export::Class { .. }) => "-class.fauna",
        PathPurpose::Export(Export::Metrics) => "-metrics.csv",
        PathPurpose::Export(Export::Series { title, .. }) => &format!("-{}.csv", file_stem(title)),
        PathPurpose::Export(Export::Agents { .. }) => "-agents.csv",
        PathPurpose::Export(Export::Records(table)) => &format!("-{}.csv", file_stem(table)),
        PathPurpose::Export(Export::Layer(layer)) => &format!("-{}.tif", file_stem(layer)),
        PathPurpose::Export(Export::Log) => "-log.csv",
        PathPurpose::Export(Export::Tree) => "-tree.nwk",
        PathPurpose::Export(Export::Genotypes) => "-genotypes.vcf",
        PathPurpose::Export(Export::Picture(_)) => ".png",
        PathPurpose::Export(Export::Page) => ".html",
        PathPurpose::Export(Export::Animation { .. }) => ".gif",
        PathPurpose::Write { ending, .. } => ending,
    };
    model_folder.join(format!("{}{ending}", file_stem(name)))
}

pub fn use_path(
    purpose: PathPurpose,
    path: PathBuf,
    project: Option<&mut Project>,
) -> Result<Option<Action>, String> {
    let message = |error: faunarium::Error| error.message().to_owned();
    if purpose.kind() == PathKind::NewFile {
        let is_model_file = |project: &Project| {
            let documents = project.state.documents.all.iter().map(|document| &document.file);
            documents.chain(&project.view().sources.files).any(|file| file.path.as_ref() == Some(&path))
        };
        if project.as_deref().is_some_and(is_model_file) {
            return Err("That is one of the model's own files. Choose another name.".into());
        }
        let _ = std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")));
    }
    Ok(match (purpose, project) {
        (PathPurpose::Open, _) => Some(Action::Leave(Departure::Open(path))),
        (PathPurpose::NewModel(template), _) => {
            Some(Action::Leave(Departure::Open(create(&path, template).map_err(message)?)))
        }
        (PathPurpose::AddData, _) => {
            let data = DataFile::at(&path).filter(|data| data.path().is_file());
            let data = data.ok_or(format!("`{}` is not the file of a table or a map.", path.display()))?;
            Some(Action::Ask(Question::AddData(data)))
        }
        (PathPurpose::Export(what), _) => Some(Action::Request(Request::Export(what, path))),
        (PathPurpose::Write { contents, .. }, _) => {
            write_file(&path, &contents).map_err(message)?;
            Some(Action::Note(format!("Wrote {}", path.display())))
        }
        (PathPurpose::OwnCopy, Some(_)) if path.join("scenario.yaml").exists() => {
            return Err("That folder holds a model already. Name a new one.".into());
        }
        (PathPurpose::OwnCopy, Some(project)) => {
            project.move_to(path);
            None
        }
        (PathPurpose::LoadGenome, Some(project)) => {
            let text =
                read_text(&path).ok_or(format!("There is no file `{}` that can be read.", path.display()))?;
            let source = faunarium::Source { name: path.display().to_string(), text: text.clone() };
            let species = check_genome(source).map_err(|error| error.to_string())?;
            if let Some(species) =
                species.filter(|species| project.view().model.species_named(species).is_some())
            {
                project.state.species = species;
            }
            project.state.store_genome(StoredGenome {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                text,
            });
            Some(Action::Note("Click in the world to spawn it.".into()))
        }
        (PathPurpose::Results, _) => {
            Some(Action::OpenResults(path.parent().filter(|_| path.is_file()).unwrap_or(&path).to_owned()))
        }
        (PathPurpose::OwnCopy | PathPurpose::LoadGenome, None) => None,
    })
}
