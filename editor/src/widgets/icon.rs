//! Icons, drawn as shapes so that they are sharp at any scale and need no font.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    Restart,
    Die,

    Plus,
    Minus,
    Fit,
    Pointer,
    Move,
    Spawn,
    Eraser,
    Brush,
    Link,
    Undo,
    Redo,
    Close,
    Follow,
    Gallery,
    Sound,
    Muted,
    Up,
    Down,
    Save,
    History,
}

impl Icon {
    /// Paints the icon, about 16 points across.
    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let pen = Pen { painter, centre, stroke: Stroke::new(1.5, color) };
        match self {
            Self::Play => pen.fill(&[[-4.5, -7.0], [7.0, 0.0], [-4.5, 7.0]]),
            Self::Pause => {
                pen.bar([-5.0, -6.0], [-1.0, 6.0]);
                pen.bar([1.0, -6.0], [5.0, 6.0]);
            }
            Self::Step => {
                pen.fill(&[[-5.5, -6.0], [3.0, 0.0], [-5.5, 6.0]]);
                pen.bar([3.0, -6.0], [5.0, 6.0]);
            }
            Self::Restart => {
                pen.arc(-140.0, 165.0);
                pen.fill(&[[-7.5, -7.5], [-1.5, -1.5], [-7.5, -1.5]]);
            }
            Self::Die => {
                pen.frame([-7.0, -7.0], [7.0, 7.0]);
                for along in [-3.0, 0.0, 3.0] {
                    painter.circle_filled(pen.at([along, -along]), 1.3, color);
                }
            }
            Self::Plus => {
                pen.bar([-6.0, -1.0], [6.0, 1.0]);
                pen.bar([-1.0, -6.0], [1.0, 6.0]);
            }
            Self::Minus => pen.bar([-6.0, -1.0], [6.0, 1.0]),
            Self::Fit => {
                for [x, y] in [[-6.0, -6.0], [6.0, -6.0], [6.0, 6.0], [-6.0, 6.0]] {
                    pen.line(&[[x / 3.0, y], [x, y], [x, y / 3.0]]);
                }
            }
            Self::Pointer => {
                pen.fill(&[[-4.5, -7.5], [6.0, 2.5], [-4.5, 6.5]]);
                pen.line(&[[-0.5, 1.0], [3.0, 8.0]]);
            }
            Self::Move => {
                for [x, y] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
                    pen.line(&[[0.0, 0.0], [5.0 * x, 5.0 * y]]);
                    pen.fill(&[
                        [8.5 * x, 8.5 * y],
                        [4.5 * x - 3.0 * y, 4.5 * y + 3.0 * x],
                        [4.5 * x + 3.0 * y, 4.5 * y - 3.0 * x],
                    ]);
                }
            }
            Self::Spawn => {
                painter.circle_stroke(centre, 7.0, pen.stroke);
                pen.line(&[[-3.5, 0.0], [3.5, 0.0]]);
                pen.line(&[[0.0, -3.5], [0.0, 3.5]]);
            }
            Self::Eraser => {
                pen.line(&[[7.5, 6.5], [-3.5, 6.5], [-7.0, 3.0], [2.0, -6.5], [7.0, -1.5], [-0.5, 6.5]]);
                pen.fill(&[[-2.5, -1.5], [2.0, -6.5], [7.0, -1.5], [2.5, 3.5]]);
            }
            Self::Link => {
                pen.line(&[[-3.0, 3.0], [3.0, -3.0]]);
                for [x, y] in [[-5.0, 5.0], [5.0, -5.0]] {
                    let corner = |step: u8| f32::from(step) * std::f32::consts::TAU / 12.0;
                    let disc: Vec<_> = (0..12)
                        .map(corner)
                        .map(|angle| [x + 3.2 * angle.cos(), y + 3.2 * angle.sin()])
                        .collect();
                    pen.fill(&disc);
                }
            }
            Self::Brush => {
                pen.fill(&[[6.0, -8.0], [8.0, -6.0], [0.5, 2.5], [-2.5, -0.5]]);
                pen.fill(&[[-3.5, 1.0], [-1.0, 3.5], [-3.0, 7.0], [-8.0, 7.5], [-6.5, 3.0]]);
            }
            Self::Undo | Self::Redo => {
                let side = if matches!(self, Self::Undo) { 1.0 } else { -1.0 };
                let mirrored =
                    |points: &[[f32; 2]]| points.iter().map(|[x, y]| [x * side, *y]).collect::<Vec<_>>();
                pen.line(&mirrored(&[[-2.5, -6.5], [-6.5, -2.5], [-2.5, 1.5]]));
                pen.line(&mirrored(&[
                    [-6.5, -2.5],
                    [2.0, -2.5],
                    [4.8, -1.4],
                    [6.2, 1.5],
                    [4.8, 4.6],
                    [2.0, 5.8],
                    [-2.0, 5.8],
                ]));
            }
            Self::Close => {
                pen.line(&[[-3.5, -3.5], [3.5, 3.5]]);
                pen.line(&[[3.5, -3.5], [-3.5, 3.5]]);
            }
            Self::Follow => {
                painter.circle(centre, 5.0, Color32::TRANSPARENT, pen.stroke);
                painter.circle_filled(centre, 1.8, color);
                for [x, y] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
                    pen.line(&[[5.0 * x, 5.0 * y], [8.0 * x, 8.0 * y]]);
                }
            }
            Self::Sound | Self::Muted => {
                pen.bar([-7.5, -2.5], [-3.0, 2.5]);
                pen.fill(&[[-4.5, -2.5], [0.0, -6.5], [0.0, 6.5], [-4.5, 2.5]]);
                if matches!(self, Self::Sound) {
                    pen.arc(-45.0, 45.0);
                } else {
                    pen.line(&[[2.5, -2.5], [7.5, 2.5]]);
                    pen.line(&[[7.5, -2.5], [2.5, 2.5]]);
                }
            }
            Self::Up => pen.line(&[[-5.0, 2.5], [0.0, -2.5], [5.0, 2.5]]),
            Self::Down => pen.line(&[[-5.0, -2.5], [0.0, 2.5], [5.0, -2.5]]),
            Self::Save => {
                pen.line(&[[0.0, -6.0], [0.0, 2.0]]);
                pen.line(&[[-3.5, -1.5], [0.0, 2.0], [3.5, -1.5]]);
                pen.line(&[[-5.5, 2.5], [-5.5, 5.5], [5.5, 5.5], [5.5, 2.5]]);
            }
            Self::History => {
                pen.arc(-160.0, 150.0);
                pen.fill(&[[-8.0, -5.5], [-3.0, -1.0], [-8.0, -0.5]]);
                pen.line(&[[0.0, -3.0], [0.0, 0.5], [2.5, 2.0]]);
            }
            Self::Gallery => {
                for [x, y] in [[-6.5, -6.5], [1.0, -6.5], [-6.5, 1.0], [1.0, 1.0]] {
                    pen.bar([x, y], [x + 5.5, y + 5.5]);
                }
            }
        }
    }
}

/// Draws in points from the icon's centre.
struct Pen<'a> {
    painter: &'a Painter,
    centre: Pos2,
    stroke: Stroke,
}

impl Pen<'_> {
    fn at(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.centre + vec2(x, y)
    }

    fn line(&self, points: &[[f32; 2]]) {
        let points = points.iter().map(|&point| self.at(point)).collect();
        self.painter.line(points, self.stroke);
    }

    fn fill(&self, clockwise: &[[f32; 2]]) {
        let points = clockwise.iter().map(|&point| self.at(point)).collect();
        let shape = Shape::convex_polygon(points, self.stroke.color, Stroke::NONE);
        self.painter.add(shape);
    }

    fn bar(&self, min: [f32; 2], max: [f32; 2]) {
        let rect = Rect::from_min_max(self.at(min), self.at(max));
        self.painter.rect_filled(rect, 1.0, self.stroke.color);
    }

    fn frame(&self, min: [f32; 2], max: [f32; 2]) {
        let rect = Rect::from_min_max(self.at(min), self.at(max));
        self.painter.rect_stroke(rect, 3.0, self.stroke, StrokeKind::Inside);
    }

    fn arc(&self, from_degrees: f32, to_degrees: f32) {
        let points = (0..=24u8).map(|step| {
            let degrees = from_degrees + (to_degrees - from_degrees) * f32::from(step) / 24.0;
            self.centre + 6.0 * Vec2::angled(degrees.to_radians())
        });
        self.painter.line(points.collect(), self.stroke);
    }
}
