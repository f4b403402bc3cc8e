//! What a path can be wanted for, and what is done once it is known.

use std::path::{Path, PathBuf};

use faunarium::internal::{AtomicFile, Template, new_model};

use crate::project::{Action, Departure, KeptGenome, Project, read_text};
use crate::simulation::{Export, Request};
use crate::store::{Folders, file_stem};

#[derive(Clone, PartialEq)]
pub enum Want {
    Open,
    NewModel(Template),
    OwnCopy,
    Export(Export),
    /// Contents that are ready, with the dialog's title and the end of a name for them.
    Write {
        title: &'static str,
        ending: String,
        contents: Vec<u8>,
    },
    LoadGenome,
    Results,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With the endings of the files that are offered.
    Existing(&'static [&'static str]),
    NewFile,
    NewFolder,
}

impl Want {
    /// The dialog's title, and its button.
    pub fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a scenario, its folder, or a saved run", "Open"),
            Self::NewModel(_) => ("Make a new model in this folder", "Create"),
            Self::OwnCopy => ("Save your own copy of the model in this folder", "Save the copy"),
            Self::Export(Export::Run) => ("Save the run, to resume or replay it", "Write"),
            Self::Export(_) => ("Export", "Write"),
            Self::Write { title, .. } => (title, "Write"),
            Self::Results => ("Open a folder of results", "Open"),
            Self::LoadGenome => ("Load a genome", "Load"),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Open => Kind::Existing(&["yaml", "yml", "fauna"]),
            Self::Results => Kind::Existing(&["json"]),
            Self::LoadGenome => Kind::Existing(&["yaml", "yml"]),
            Self::NewModel(_) | Self::OwnCopy => Kind::NewFolder,
            Self::Export(_) | Self::Write { .. } => Kind::NewFile,
        }
    }

    pub fn suggestion(&self, project: Option<&Project>, folders: &Folders) -> PathBuf {
        let name = project.map_or("model", |project| &project.view().model.name);
        let home = project.and_then(|project| project.desk.documents.home()).unwrap_or(&folders.models);
        let ending = match self {
            Self::Open => {
                return folders.models.ancestors().find(|folder| folder.is_dir()).unwrap_or(home).join("");
            }
            Self::LoadGenome | Self::Results => return home.join(""),
            Self::NewModel(_) => return folders.unused("my-model"),
            Self::OwnCopy => return folders.unused(name),
            Self::Export(Export::Run) => ".fauna",
            Self::Export(Export::Metrics) => "-metrics.csv",
            Self::Export(Export::Log) => "-log.csv",
            Self::Export(Export::Tree) => "-tree.nwk",
            Self::Export(Export::Picture(_)) => ".png",
            Self::Export(Export::Animation { .. }) => ".gif",
            Self::Write { ending, .. } => ending,
        };
        home.join(format!("{}{ending}", file_stem(name)))
    }

    pub fn fulfil(self, path: PathBuf, project: Option<&mut Project>) -> Result<Option<Action>, String> {
        let message = |error: faunarium::Error| error.message().to_owned();
        if self.kind() == Kind::NewFile {
            let is_the_models = |project: &Project| {
                project.desk.documents.all.iter().any(|document| document.file.path.as_ref() == Some(&path))
            };
            if project.as_deref().is_some_and(is_the_models) {
                return Err("That is one of the model's own files. Choose another name.".into());
            }
            let _ = std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")));
        }
        Ok(match (self, project) {
            (Self::Open, _) => Some(Action::Leave(Departure::Open(path))),
            (Self::NewModel(template), _) => {
                Some(Action::Leave(Departure::Open(new_model(&path, template).map_err(message)?)))
            }
            (Self::Export(what), _) => Some(Action::Request(Request::Export(what, path))),
            (Self::Write { contents, .. }, _) => {
                AtomicFile::new(&path).and_then(|draft| draft.write(&contents)).map_err(message)?;
                Some(Action::Note(format!("Wrote {}", path.display())))
            }
            (Self::OwnCopy, Some(_)) if path.join("scenario.yaml").exists() => {
                return Err("That folder holds a model already. Name a new one.".into());
            }
            (Self::OwnCopy, Some(project)) => {
                project.move_to(path);
                None
            }
            (Self::LoadGenome, Some(project)) => {
                let text = read_text(&path)
                    .ok_or(format!("There is no file `{}` that can be read.", path.display()))?;
                let source =
                    faunarium::internal::Source { name: path.display().to_string(), text: text.clone() };
                let species = faunarium::internal::Genome::read(source, &Default::default())
                    .and_then(|genome| genome.species())
                    .map_err(|error| error.to_string())?;
                if let Some(species) =
                    species.filter(|species| project.view().model.blueprint.species_named(species).is_some())
                {
                    project.desk.species = species;
                }
                project.desk.keep_genome(KeptGenome {
                    name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
                    text,
                });
                Some(Action::Note("Click in the world to spawn it.".into()))
            }
            (Self::Results, _) => Some(Action::OpenResults(
                path.parent().filter(|_| path.is_file()).unwrap_or(&path).to_owned(),
            )),
            (Self::OwnCopy | Self::LoadGenome, None) => None,
        })
    }
}
