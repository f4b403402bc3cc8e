//! The program's icon.

use eframe::egui::ColorImage;
use faunarium::Source;
use faunarium::model::Picture;

pub fn app_icon(side: usize) -> ColorImage {
    let source = Source { name: "icon".into(), text: include_str!("../../../assets/icon.svg").into() };
    let pixels = Picture::read(&source).map_or(vec![0; 4 * side * side], |picture| picture.rgba(side as u32));
    ColorImage::from_rgba_premultiplied([side; 2], &pixels)
}
