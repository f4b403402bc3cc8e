//! The workspaces, and the layout that each starts with.

use egui_tiles::{Linear, LinearDir, TileId, Tiles, Tree};
use faunarium::model::Model;
use serde::{Deserialize, Serialize};

use crate::context::Pane;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Workspace {
    Watch,
    Build,
    Code,
    Genetics,
    Experiment,
    Play,
    Class,
    Trace,
}

/// A share of the width, and from top to bottom, a share of the height for each set of tabs.
type Column = (f32, &'static [(f32, &'static [Pane])]);

impl Workspace {
    pub const ALL: [(Self, &str); 8] = [
        (Self::Watch, "Run the world, set its parameters and read its plots"),
        (Self::Build, "Edit the scenario, and place and paint its start"),
        (Self::Code, "Write species, with the console and the reference at hand"),
        (Self::Genetics, "Edit genomes, and watch genes and families"),
        (Self::Experiment, "Run the model many times over, and plot what comes of it"),
        (Self::Play, "The world alone, for games and for a projector"),
        (Self::Class, "Arrange the screen that a class sees, and export it"),
        (Self::Trace, "Find out why an organism did what it did"),
    ];

    /// The one that a model opens in.
    pub fn first_for(model: &Model) -> Self {
        match model.metrics.is_empty() && model.layers.is_empty() {
            _ if model.window.is_for_class => Self::Class,
            true => Self::Build,
            false => Self::Watch,
        }
    }

    fn columns(self) -> &'static [Column] {
        use Pane::*;
        match self {
            Self::Watch => &[
                (0.21, &[(0.54, &[Species, About]), (0.46, &[Parameters])]),
                (0.54, &[(1.0, &[World])]),
                (0.25, &[(0.58, &[Plots]), (0.42, &[Inspector, Log])]),
            ],
            Self::Build => &[
                (0.3, &[(1.0, &[Scenario])]),
                (0.46, &[(0.68, &[World]), (0.32, &[Tables])]),
                (0.24, &[(0.4, &[Species, About]), (0.6, &[Plots, Inspector, Parameters])]),
            ],
            Self::Code => &[
                (0.56, &[(0.7, &[Scripts]), (0.3, &[Console, Log, Profile])]),
                (0.44, &[(0.62, &[World]), (0.38, &[Reference, Inspector, Plots])]),
            ],
            Self::Experiment => {
                &[(0.42, &[(1.0, &[Experiments])]), (0.58, &[(0.55, &[World]), (0.45, &[Plots, Parameters])])]
            }
            Self::Play => &[(1.0, &[(1.0, &[World])])],
            Self::Class => {
                &[(0.3, &[(1.0, &[Screen])]), (0.7, &[(1.0, &[World])]), (0.25, &[(1.0, &[Inspector])])]
            }
            Self::Trace => &[
                (0.6, &[(0.58, &[Trace]), (0.42, &[Scripts])]),
                (0.4, &[(0.58, &[World]), (0.42, &[Inspector, Pauses, Console])]),
            ],
            Self::Genetics => &[
                (0.23, &[(1.0, &[Genome, Inspector])]),
                (0.47, &[(0.58, &[World]), (0.42, &[Family])]),
                (0.30, &[(1.0, &[Genes, Plots])]),
            ],
        }
    }

    pub fn layout(self) -> Tree<Pane> {
        fn line(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: Vec<(f32, TileId)>) -> TileId {
            let mut line = Linear::new(direction, parts.iter().map(|&(_, tile)| tile).collect());
            for &(share, tile) in parts.iter() {
                line.shares.set_share(tile, share * parts.len() as f32);
            }
            tiles.insert_container(line)
        }
        let mut tiles = Tiles::default();
        let mut columns = Vec::new();
        for &(width, rows) in self.columns() {
            let tabs = |&(height, panes): &(f32, &[Pane])| {
                let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
                (height, tiles.insert_tab_tile(panes))
            };
            let rows = rows.iter().map(tabs).collect();
            columns.push((width, line(&mut tiles, LinearDir::Vertical, rows)));
        }
        let root = line(&mut tiles, LinearDir::Horizontal, columns);
        Tree::new(eframe::egui::Id::unique(("dock", self)), root, tiles)
    }
}
