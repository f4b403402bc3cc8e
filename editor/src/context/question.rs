//! What a panel can have the user asked.

use faunarium::project::{DataFile, Template};

use super::request::Export;

pub enum Question {
    Path(PathPurpose),
    New(Part),
    AddData(DataFile),
    Animation,
    Export(ExportKind),
    Shortcuts,
}

/// An export that has choices to be made first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportKind {
    Agents,
    Records,
    Layer,
}

/// The endings of the tables and maps that are offered.
const DATA_FILES: [&str; 14] = [
    "csv", "tsv", "parquet", "xlsx", "xls", "ods", "tif", "tiff", "asc", "png", "geojson", "json", "shp",
    "gpkg",
];

/// Something that can be added to a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Species,
    Layer,
    Slider,
    Gene,
    Plot,
    Event,
}

impl Part {
    pub const ALL: [Self; 6] =
        [Self::Species, Self::Layer, Self::Slider, Self::Gene, Self::Plot, Self::Event];

    pub fn title(self) -> &'static str {
        ["New species", "New layer", "New slider", "New gene", "New plot", "New event"][self as usize]
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Species => {
                "A kind of organism. It starts from a short script, which you can change in Code."
            }
            Self::Layer => "Something that lies in every cell and grows back, such as grass or algae.",
            Self::Slider => "A number that can be changed while the world runs.",
            Self::Gene => "A number that children inherit, with small changes.",
            Self::Plot => "Something to measure at every tick. Head counts are plotted already.",
            Self::Event => "Something that happens at a set tick.",
        }
    }
}

/// What a path is asked for.
#[derive(Clone, PartialEq)]
pub enum PathPurpose {
    Open,
    NewModel(Template),
    OwnCopy,
    AddData,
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
pub enum PathKind {
    /// With the endings of the files that are offered.
    Existing(&'static [&'static str]),
    NewFile,
    NewFolder,
}

impl PathPurpose {
    pub fn title(&self) -> &'static str {
        self.labels().0
    }

    /// That of the button that confirms.
    pub fn button_label(&self) -> &'static str {
        self.labels().1
    }

    /// What the name's ending decides.
    pub fn formats(&self) -> Option<&'static str> {
        match self {
            Self::Export(
                Export::Metrics | Export::Series { .. } | Export::Agents { .. } | Export::Records(_),
            ) => Some("End the name in `.csv` or `.parquet`."),
            Self::Export(Export::Layer(_)) => Some("End the name in `.tif`, `.asc`, `.csv` or `.png`."),
            _ => None,
        }
    }

    fn labels(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a scenario, its folder, or a saved run", "Open"),
            Self::NewModel(_) => ("Make a new model in this folder", "Create"),
            Self::OwnCopy => ("Save your own copy of the model in this folder", "Save the copy"),
            Self::AddData => ("Choose a table or a map", "Continue"),
            Self::Export(Export::Run) => ("Save the run, to resume or replay it", "Write"),
            Self::Export(Export::Class { .. }) => ("Export one file for a class", "Write"),
            Self::Export(Export::Page) => ("Export the run as a web page", "Write"),
            Self::Export(_) => ("Export", "Write"),
            Self::Write { title, .. } => (title, "Write"),
            Self::Results => ("Open a folder of results", "Open"),
            Self::LoadGenome => ("Load a genome", "Load"),
        }
    }

    pub fn kind(&self) -> PathKind {
        match self {
            Self::Open => PathKind::Existing(&["yaml", "yml", "fauna"]),
            Self::AddData => PathKind::Existing(&DATA_FILES),
            Self::Results => PathKind::Existing(&["json"]),
            Self::LoadGenome => PathKind::Existing(&["yaml", "yml"]),
            Self::NewModel(_) | Self::OwnCopy => PathKind::NewFolder,
            Self::Export(_) | Self::Write { .. } => PathKind::NewFile,
        }
    }
}
