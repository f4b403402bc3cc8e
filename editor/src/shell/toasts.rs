//! Notes that show for a few seconds.

use std::time::Duration;

use eframe::egui::{Align2, Area, Context, Frame, Id, Label, Margin, Order, Sense};

use crate::theme;
use crate::widgets::{prose, report_text};

const MAX_TOASTS: usize = 3;

struct Toast {
    text: String,
    is_problem: bool,
    /// On egui's clock. None until it has been shown.
    until: Option<f64>,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn note(&mut self, text: String) {
        self.add(text, false);
    }

    pub fn problem(&mut self, text: String) {
        self.add(text, true);
    }

    fn add(&mut self, text: String, is_problem: bool) {
        let capitalised = |line: &str| {
            line.chars().take(1).flat_map(char::to_uppercase).chain(line.chars().skip(1)).collect::<String>()
        };
        let text =
            if text.contains("-->") { text } else { text.split_inclusive('\n').map(capitalised).collect() };
        self.0.retain(|toast| toast.text != text);
        self.0.push(Toast { text, is_problem, until: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_TOASTS));
    }

    pub fn show(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        self.0.retain_mut(|toast| {
            let reading_time = if toast.is_problem { 6.0 } else { 2.5 } + toast.text.len() as f64 / 25.0;
            *toast.until.get_or_insert(now + reading_time) > now
        });
        let Some(next) = self.0.iter().filter_map(|toast| toast.until).reduce(f64::min) else { return };
        ctx.request_repaint_after(Duration::from_secs_f64(next - now));
        Area::new(Id::unique("toasts"))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_BOTTOM, [0.0, -96.0])
            .show(ctx, |ui| {
                ui.set_width(420.0);
                for toast in &mut self.0 {
                    let palette = theme::of(ui);
                    let frame = Frame::popup(ui.style())
                        .inner_margin(Margin::symmetric(14, 8))
                        .stroke((1.0, if toast.is_problem { palette.error } else { palette.accent }));
                    let text = if toast.text.contains("-->") {
                        report_text(ui, &toast.text)
                    } else {
                        prose(ui, &toast.text, palette.text)
                    };
                    if frame
                        .show(ui, |ui| {
                            ui.set_width(ui.available_width());
                            ui.add(Label::new(text).wrap().sense(Sense::CLICK))
                        })
                        .inner
                        .clicked()
                    {
                        toast.until = Some(now);
                    }
                }
            });
    }
}
