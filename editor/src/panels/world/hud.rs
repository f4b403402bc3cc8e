//! What a scenario puts on the screen: its text, gauges and banner, and the list of its keys.

use eframe::egui::{
    Align, Align2, Color32, FontId, Label, Layout, Rect, RichText, Role, Sense, Sides, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};
use faunarium::model::{Key, WindowAction};
use faunarium::state::Shown;
use faunarium::text;

use super::map_guides;
use super::meters::{self, INSET, backing};
use crate::context::{PanelContext, View};
use crate::theme::{self, DARK};

const WIDTH: f32 = 164.0;
const MAX_LINES: usize = 40;

fn ink(text: impl Into<String>, color: Color32) -> RichText {
    RichText::new(text).size(12.5).color(color)
}

/// What the scenario's text and keys take up.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct HudExtent {
    corner: Vec2,
    bottom: f32,
}

impl HudExtent {
    pub fn grown(self, other: Self) -> Self {
        Self { corner: self.corner.max(other.corner), bottom: self.bottom.max(other.bottom) }
    }

    /// The part of the screen in which a world of this shape is clear of both, unless it would shrink too much.
    pub fn room(self, screen: Rect, world: Vec2) -> Rect {
        let above = screen.with_max_y(screen.bottom() - self.bottom);
        let beside = above.with_min_x(above.left() + self.corner.x);
        let below = above.with_min_y(above.top() + self.corner.y);
        let scale = |room: Rect| (room.size() / world).min_elem();
        Some(if scale(beside) > scale(below) { beside } else { below })
            .filter(|&room| scale(room) > 0.8 * scale(above))
            .unwrap_or(above)
    }
}

pub fn show(ui: &mut Ui, screen: Rect, context: &mut PanelContext<'_>) -> HudExtent {
    let view = context.view;
    let is_line =
        |shown: &&Shown| matches!(shown, Shown::Text { .. } | Shown::Gauge { .. } | Shown::Bars { .. });
    let mut corner = Vec2::ZERO;
    let child = |ui: &mut Ui, layout| {
        let mut child = ui.new_child(UiBuilder::new().max_rect(screen.shrink(INSET)).layout(layout));
        child.set_clip_rect(screen);
        child.spacing_mut().item_spacing.y = 3.0;
        child.spacing_mut().interact_size.y = 15.0;
        child
    };
    if view.shown.iter().any(|shown| is_line(&shown)) {
        let backing = backing().show(&mut child(ui, Layout::top_down(Align::Min)), |ui| {
            ui.set_width(WIDTH);
            for shown in view.shown.iter().filter(is_line).take(MAX_LINES) {
                show_line(ui, shown);
            }
        });
        corner = backing.response.rect.max - screen.min;
    }
    let banner = view.shown.iter().find_map(|shown| {
        if let Shown::Banner { title, text } = shown { Some((title.as_str(), text.as_deref())) } else { None }
    });
    let invitation =
        view.waits_to_start().then_some(("Ready", Some("Press one of the keys below, or Space, to start.")));
    meters::show_radar(ui, screen, &view.shown);
    let bottom = banner.or(invitation).map(|(title, text)| show_banner(ui, screen, title, text));
    meters::show_scores(ui, [screen.center().x, bottom.unwrap_or(screen.top()) + INSET].into(), context);
    let guides = if view.model.map_frame.is_some() { map_guides::HEIGHT } else { 0.0 };
    HudExtent { corner, bottom: show_keys(ui, screen, view).max(guides) }
}

fn show_line(ui: &mut Ui, shown: &Shown) {
    let pair = |ui: &mut Ui, label: &str, value: &str| {
        Sides::new().shrink_left().truncate().height(15.0).show(
            ui,
            |ui| ui.add(Label::new(ink(label, DARK.text)).truncate()),
            |ui| ui.label(ink(value, DARK.strong)),
        );
    };
    match shown {
        Shown::Text { label, value: None } => drop(ui.label(ink(label, DARK.strong))),
        Shown::Text { label, value: Some(value) } => pair(ui, label, value),
        Shown::Gauge { label, value, most, color } => {
            let is_fine = most.abs() < 2.0;
            pair(
                ui,
                label,
                &text::rounded(if is_fine { (value * 100.0).round() / 100.0 } else { value.ceil() }),
            );
            let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
            let share = if *most > 0.0 { (value / most).clamp(0.0, 1.0) as f32 } else { 0.0 };
            ui.painter().rect_filled(bar, 3.0, DARK.hovered);
            ui.painter().rect_filled(
                bar.with_max_x(bar.left() + bar.width() * share),
                3.0,
                color.map_or(DARK.accent, theme::color),
            );
        }
        Shown::Bars { label, values, most, color } => {
            ui.label(ink(label, DARK.text));
            meters::show_bars(ui, values, *most, color.map_or(DARK.accent, theme::color));
        }
        _ => {}
    }
}

/// Gives its lower edge.
fn show_banner(ui: &mut Ui, screen: Rect, title: &str, text: Option<&str>) -> f32 {
    let width = (screen.width() - 80.0).clamp(100.0, 480.0);
    let line = |text: &str, size, color| {
        let mut job =
            eframe::egui::text::LayoutJob::simple(text.to_owned(), FontId::proportional(size), color, width);
        job.halign = Align::Center;
        ui.painter().layout_job(job)
    };
    let heading = line(title, 26.0, DARK.strong);
    let words = text.map(|text| line(text, 14.0, DARK.text));
    let below = words.as_ref().map_or(vec2(0.0, 0.0), |words| words.size() + vec2(0.0, 6.0));
    let size = vec2(heading.size().x.max(below.x), heading.size().y + below.y);
    let area =
        Align2::CENTER_TOP.anchor_size(screen.center_top() + vec2(0.0, 22.0 + screen.height() * 0.04), size);
    ui.interact(area, ui.scope_id().with("banner"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, title));
    let painter = ui.painter_at(screen);
    painter.rect_filled(area.expand2(vec2(22.0, 14.0)), 10.0, backing().fill);
    if let Some(words) = words {
        painter.galley(area.center_top() + vec2(0.0, heading.size().y + 6.0), words, DARK.text);
    }
    painter.galley(area.center_top(), heading, DARK.strong);
    area.bottom() + 14.0
}

fn key_name(key: &Key) -> String {
    let name = if let [only] = key.names[..] { only } else { "arrows" };
    name[..1].to_uppercase() + &name[1..]
}

fn purpose(key: &Key) -> &str {
    match key.action {
        Some(WindowAction::Restart) => "restart",
        Some(WindowAction::Hide) => "hide",
        Some(WindowAction::Pause) => "pause",
        _ => &key.doc,
    }
}

/// Along the bottom, wrapping upwards. Gives the height that they take.
fn show_keys(ui: &mut Ui, screen: Rect, view: &View) -> f32 {
    if view.model.keys.is_empty() {
        return 0.0;
    }
    let mut job = eframe::egui::text::LayoutJob::default();
    let font = FontId::proportional(12.0);
    job.wrap.max_width = screen.width() - 4.0 * INSET - 4.0;
    let has_focus = super::keys::has_focus(ui);
    let status = if !has_focus {
        "Click the world to use its keys"
    } else if view.awaits_key {
        "Your move"
    } else {
        ""
    };
    let unbroken = |text: &str| text.replace(' ', "\u{a0}");
    let format = |color| eframe::egui::TextFormat::simple(font.clone(), color);
    job.append(&unbroken(status), 0.0, format(DARK.warning));
    for (index, key) in view.model.keys.iter().enumerate() {
        job.append(if index == 0 && status.is_empty() { "" } else { "     " }, 0.0, format(DARK.text));
        job.append(&key_name(key), 0.0, format(DARK.accent));
        job.append(&unbroken(&format!(" {}", purpose(key))), 0.0, format(DARK.text));
    }
    let galley = ui.painter().layout_job(job);
    let area =
        Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, INSET + 5.0), galley.size());
    ui.interact(area, ui.scope_id().with("keys"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, galley.text().replace('\u{a0}', " ")));
    ui.painter_at(screen).rect_filled(area.expand2(vec2(10.0, 5.0)), theme::RADIUS, backing().fill);
    ui.painter_at(screen).galley(area.min, galley, DARK.text);
    screen.bottom() - area.top()
}

pub fn show_hidden(ui: &mut Ui, screen: Rect, view: &View) {
    let key = view.model.keys.iter().find(|key| key.action == Some(WindowAction::Hide)).map(key_name);
    show_banner(
        ui,
        screen,
        "Hidden and paused",
        Some(&format!("Press {} to come back.", key.unwrap_or_default())),
    );
}
