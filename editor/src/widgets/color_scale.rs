//! The legend of a range of colours.

use eframe::egui::{Color32, Mesh, RichText, Sense, Sides, Ui, pos2, vec2};

/// A bar that runs through these colours, with its two ends labelled.
pub fn color_scale(ui: &mut Ui, colors: &[Color32], low: f64, high: f64) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
        let mut mesh = Mesh::default();
        for (index, &color) in (0..).zip(colors) {
            let x = bar.left() + bar.width() * index as f32 / (colors.len() - 1) as f32;
            mesh.colored_vertex(pos2(x, bar.top()), color);
            mesh.colored_vertex(pos2(x, bar.bottom()), color);
            if let Some(first) = (2 * index as u32).checked_sub(2) {
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        ui.painter().add(mesh);
        let end = |value| RichText::new(faunarium::text::rounded(value)).small().weak();
        Sides::new().height(14.0).show(ui, |ui| ui.label(end(low)), |ui| ui.label(end(high)));
    });
}
