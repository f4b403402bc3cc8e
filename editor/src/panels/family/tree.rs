//! The family tree of the living, by first parents, with time running to the right.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, pos2};
use faunarium::text;

use crate::context::{FamilyTree, PanelContext};
use crate::theme;

/// Where ticks and lanes lie on the screen.
struct TreeLayout<'a> {
    tree: &'a FamilyTree,
    area: Rect,
    first_tick: u64,
    lane_height: f32,
}

impl<'a> TreeLayout<'a> {
    fn new(tree: &'a FamilyTree, whole: Rect) -> Self {
        let area = whole.shrink2([14.0, 4.0].into()).with_max_y(whole.bottom() - 22.0);
        let first_tick = tree.lanes.iter().map(|lane| lane.from_tick).min().unwrap_or(0);
        Self { tree, area, first_tick, lane_height: area.height() / tree.lanes.len() as f32 }
    }

    /// Where a lane parts from its parent.
    fn fork(&self, lane: usize) -> Pos2 {
        let elapsed = self.tree.lanes[lane].from_tick.saturating_sub(self.first_tick);
        let span = self.tree.tick.saturating_sub(self.first_tick).max(1);
        pos2(self.area.left() + self.area.width() * elapsed as f32 / span as f32, self.y_of(lane))
    }

    fn y_of(&self, lane: usize) -> f32 {
        self.area.top() + self.lane_height * (lane as f32 + 0.5)
    }

    fn lane_at(&self, pointer: Pos2) -> usize {
        (((pointer.y - self.area.top()) / self.lane_height) as usize).min(self.tree.lanes.len() - 1)
    }

    fn paint_lane(&self, painter: &Painter, lane: usize, color: Color32) {
        let fork = self.fork(lane);
        let width = (self.lane_height / 3.0).clamp(1.0, 1.6);
        painter.line_segment([fork, pos2(self.area.right(), fork.y)], (width, color));
        if let Some(parent) = self.tree.lanes[lane].parent {
            painter.line_segment([fork, pos2(fork.x, self.y_of(parent))], (0.8, color.gamma_multiply(0.8)));
        }
    }

    /// The whole line of descent, back to its founder.
    fn paint_descent(&self, painter: &Painter, leaf: usize, color: Color32) {
        let mut points = vec![pos2(self.area.right(), self.y_of(leaf))];
        for lane in std::iter::successors(Some(leaf), |&lane| self.tree.lanes[lane].parent) {
            let fork = self.fork(lane);
            points.push(fork);
            points.extend(self.tree.lanes[lane].parent.map(|parent| pos2(fork.x, self.y_of(parent))));
        }
        for ends in points.windows(2) {
            painter.line_segment([ends[0], ends[1]], (2.0, color));
        }
    }

    fn paint_axis(&self, ui: &Ui) {
        let ends = [
            (self.first_tick, self.area.left(), Align2::LEFT_TOP),
            (self.tree.tick, self.area.right(), Align2::RIGHT_TOP),
        ];
        for (tick, x, align) in ends {
            let text = format!("tick {}", text::grouped(tick));
            let font = TextStyle::Small.resolve(ui.style());
            ui.painter().text(pos2(x, self.area.bottom() + 4.0), align, text, font, theme::of(ui).weak);
        }
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, tree: &FamilyTree) {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Family tree"));
    let layout = TreeLayout::new(tree, whole);
    let palette = theme::of(ui);

    for (index, lane) in tree.lanes.iter().enumerate() {
        let sprite = context.view.frame.sprite(lane.id);
        let color = sprite.map(|sprite| theme::line_color(sprite.color, ui.visuals().dark_mode));
        layout.paint_lane(ui.painter(), index, color.unwrap_or(palette.weak));
    }
    let selected = tree.lanes.iter().position(|lane| context.state.query.selection.first() == Some(&lane.id));
    let hovered = response.hover_pos().map(|pointer| layout.lane_at(pointer));
    for (leaf, color) in [(selected, palette.strong), (hovered, palette.accent)] {
        if let Some(leaf) = leaf {
            layout.paint_descent(ui.painter(), leaf, color);
        }
    }
    layout.paint_axis(ui);

    if let Some(id) = hovered.map(|lane| tree.lanes[lane].id)
        && response.on_hover_text_at_pointer(format!("{} #{id}: click to select it", tree.species)).clicked()
    {
        context.state.select(vec![id]);
    }
}
