//! Shapes, sprites and users' images, seen through `faunarium render`.

use faunarium::model::SHAPES;
use faunarium_tests::{Sketch, repository};
use image::{AnimationDecoder, ImageFormat, Rgba, RgbaImage};

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

const MAGENTA: [u8; 3] = [255, 0, 255];

/// One agent in the middle of three cells by three, on black.
fn lone(body: &str) -> Sketch {
    Sketch::new("ticks: 0\nworld: { size: [3, 3] }\nwindow: { ground: black }\nspecies: { a: { agents: [{ at: [1, 1] }] } }").species("a", body)
}

fn rendered(sketch: &Sketch) -> RgbaImage {
    stdout(&faunarium_in(&sketch.path(), &["render", ".", "--size", "300", "--out", "a.png"]));
    image::open(sketch.path().join("a.png")).unwrap().into_rgba8()
}

fn pixels_of(picture: &RgbaImage, color: [u8; 3]) -> Vec<(u32, u32)> {
    picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[..3] == color).map(|(x, y, _)| (x, y)).collect()
}

#[test]
fn every_shape_is_drawn_in_its_colour_in_its_cell_and_no_two_alike() {
    let mut seen = Vec::new();
    for (shape, ..) in SHAPES {
        let pixels = pixels_of(
            &rendered(&lone(&format!("look = {{ shape = '{shape}', color = '#ff00ff' }}"))),
            MAGENTA,
        );
        assert!(pixels.len() > 500 && !seen.contains(&pixels), "{shape}");
        assert!(pixels.iter().all(|(x, y)| (100..200).contains(x) && (100..200).contains(y)), "{shape}");
        seen.push(pixels);
    }
}

#[test]
fn every_sprite_draws_something_of_its_own() {
    let mut seen = vec![rendered(&lone("look = { color = 'black' }"))];
    for file in repository()
        .join("assets/sprites")
        .read_dir()
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
    {
        if file.ends_with(".svg") {
            let picture = rendered(&lone(&format!("look = {{ image = 'sprites/{file}' }}")));
            assert!(
                pixels_of(&picture, [0; 3]).len() < 300 * 300 - 1500 && !seen.contains(&picture),
                "{file}"
            );
            seen.push(picture);
        }
    }
    assert!(seen.len() > 12);
}

#[test]
fn a_species_can_name_its_own_png_or_svg() {
    let mut png = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(64, 64, |x, _| Rgba([255, 0, 255, if x < 32 { 0 } else { 255 }]))
        .write_to(&mut png, ImageFormat::Png)
        .unwrap();
    let svg =
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><path d='M1 0h1v2H1z' fill='#f0f'/></svg>";
    for (file, bytes) in [("höst bild.png", png.into_inner()), ("half.svg", svg.into())] {
        let sketch =
            lone(&format!("look = {{ image = '{file}', size = 1 }}")).with(&format!("model/{file}"), bytes);
        let pixels = pixels_of(&rendered(&sketch), MAGENTA);
        assert!(
            (4500..=5000).contains(&pixels.len())
                && pixels.iter().all(|&(x, _)| (x < 150) == (pixels[0].0 < 150)),
            "{file}: {}",
            pixels.len()
        );
        sketch.write(file, "<svg");
        assert_says(&sketch.failure(), &[file]);
    }
    assert_says(&lone("look = { image = 'sprites/foks.svg' }").failure(), &["a.lua:1", "sprites/fox.svg"]);
}

#[test]
fn an_animation_has_a_frame_for_each_tick() {
    let sketch =
        lone("look = { shape = 'square', color = '#ff00ff' }, step = function(me) me:move(vec(1, 0)) end");
    stdout(&faunarium_in(&sketch.path(), &["render", ".", "--ticks", "2", "--size", "90", "--out", "a.gif"]));
    let file = std::io::BufReader::new(std::fs::File::open(sketch.path().join("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let column = |frame: &image::Frame| (0..3).find(|column| frame.buffer()[(15 + 30 * column, 45)][0] > 200);
    assert_eq!(frames.iter().map(column).collect::<Vec<_>>(), [Some(1), Some(2), Some(0)]);
}

#[test]
fn an_animation_lasts_as_long_as_its_speed_says() {
    let sketch = lone("");
    for fps in [3, 15, 30, 40] {
        let [ticks, speed] = [format!("--ticks={}", fps - 1), format!("--fps={fps}")];
        stdout(&faunarium_in(&sketch.path(), &["render", ".", &ticks, &speed, "--size=16", "--out=a.gif"]));
        let file = std::io::BufReader::new(std::fs::File::open(sketch.path().join("a.gif")).unwrap());
        let frames =
            image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
        let delays = frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis());
        assert_eq!((frames.len(), delays.sum::<u128>()), (fps, 1000));
    }
}
