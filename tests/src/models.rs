//! The three benchmark models and their two sizes, for the benchmark and the tests alike.

use std::fmt;

use clap::ValueEnum;
use faunarium::{Error, Options, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Model {
    WolfSheep,
    Boids,
    Schelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Size {
    Small,
    Large,
}

impl Model {
    pub const ALL: [Model; 3] = [Model::WolfSheep, Model::Boids, Model::Schelling];

    /// The name of the shipped scenario.
    pub fn name(self) -> &'static str {
        match self {
            Model::WolfSheep => "wolf-sheep",
            Model::Boids => "boids",
            Model::Schelling => "schelling",
        }
    }

    pub fn ticks(self) -> u64 {
        match self {
            Model::WolfSheep | Model::Boids => 100,
            Model::Schelling => 20,
        }
    }

    /// The metrics that every implementation of the model measures at the end of a run.
    pub fn metric_names(self) -> &'static [&'static str] {
        match self {
            Model::WolfSheep => &["sheep", "wolf", "grass"],
            Model::Boids => &["boid", "polarisation"],
            Model::Schelling => &["orange", "blue", "happy"],
        }
    }

    /// The options that give the shipped scenario this size, on one thread and, like the other
    /// sides of the benchmark, with no history.
    pub fn options(self, size: Size) -> Options {
        let assignments = match size {
            Size::Small => self.small_assignments(),
            Size::Large => &[],
        };
        assignments
            .iter()
            .fold(Options::new().threads(1).history(0), |options, assignment| options.set(assignment))
    }

    /// Steps a session that is at tick 0 to the end of the model's run.
    pub fn run(self, session: &mut Session) -> Result<(), Error> {
        (0..self.ticks()).try_for_each(|_| session.step())
    }

    fn small_assignments(self) -> &'static [&'static str] {
        match self {
            Model::WolfSheep => &[
                "world.size=[25,25]",
                "species.sheep.count=60",
                "species.wolf.count=40",
                "species.sheep.params.fertility=0.2",
                "species.wolf.params.fertility=0.1",
                "layers.grass.regrow=0.05",
            ],
            Model::Boids => {
                &["world.size=[100,100]", "species.boid.count=200", "species.boid.params.sight=5"]
            }
            Model::Schelling => &[
                "world.size=[40,40]",
                "species.orange.count=500",
                "species.blue.count=500",
                "params.radius=1",
                "params.wanted=3",
            ],
        }
    }
}

impl Size {
    pub const ALL: [Size; 2] = [Size::Small, Size::Large];

    pub fn name(self) -> &'static str {
        match self {
            Size::Small => "small",
            Size::Large => "large",
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
