//! How much the GPU is asked to do.

use eframe::wgpu::DeviceType;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quality {
    Low,
    Medium,
    High,
}

/// Distances are in metres.
#[derive(Clone, Copy)]
pub struct Detail {
    /// A tile of terrain is split in four while the eye is within this many of its widths. Below
    /// 2.5, neighbours would not meet.
    pub splitting: f64,
    pub grass_range: f32,
    /// Where trees become billboards, for trees 15 metres high.
    pub tree_range: f32,
    pub has_shadows: bool,
    pub samples: u32,
    /// A picture with more pixels than this is drawn smaller, and stretched.
    pub max_pixels: f32,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn suited_to(device: DeviceType) -> Self {
        match device {
            DeviceType::Cpu => Self::Low,
            DeviceType::DiscreteGpu => Self::High,
            _ => Self::Medium,
        }
    }

    pub fn detail(self) -> Detail {
        let (splitting, grass_range, tree_range, max_pixels) = match self {
            Self::Low => (2.5, 40.0, 70.0, 0.45e6),
            Self::Medium => (3.0, 70.0, 130.0, 2.1e6),
            Self::High => (4.5, 110.0, 220.0, 8.3e6),
        };
        let is_plain = self == Self::Low;
        Detail {
            splitting,
            grass_range,
            tree_range,
            has_shadows: !is_plain,
            samples: if is_plain { 1 } else { 4 },
            max_pixels,
        }
    }
}
