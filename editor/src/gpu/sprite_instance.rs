//! Pairs each agent with itself in the scene before, so that the shader can move it in between.

use bytemuck::{Pod, Zeroable};
use eframe::egui::Pos2;
use eframe::wgpu;
use faunarium::model::Turn;
use faunarium::render::{Figure, Scene, Sprite};

use super::angle::wrap_angle;

/// One agent. Each pair holds the value at the start of a transition and at its end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SpriteInstance {
    pub position: [[f32; 2]; 2],
    /// Radians clockwise from the right.
    pub angle: [f32; 2],
    pub size: [f32; 2],
    pub color: [u8; 3],
    /// The bits that sprites.wgsl names.
    pub style: u8,
    pub figure: u32,
}

impl SpriteInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32x2, 3 => Uint8x4, 4 => Uint32],
    };

    fn still(sprite: &Sprite, figure: &Figure, angle: f32) -> Self {
        let bits = [figure.turn == Turn::Flip, figure.turn == Turn::Rotate, figure.tint, figure.is_square];
        Self {
            position: [sprite.position; 2],
            angle: [angle; 2],
            size: [sprite.size; 2],
            color: sprite.color,
            style: bits.into_iter().rev().fold(0, |style, bit| style << 1 | u8::from(bit)),
            figure: sprite.figure.into(),
        }
    }

    /// Where it is when its transition has come this far.
    pub fn place(&self, progress: f32) -> Pos2 {
        Pos2::from(self.position[0]).lerp(self.position[1].into(), progress)
    }
}

/// One instance for each of the scene's sprites, in order, then one for each that has just died.
/// `before` is the previous scene with what this function made of it.
pub fn instances(scene: &Scene, before: Option<(&Scene, &[SpriteInstance])>) -> Vec<SpriteInstance> {
    // A reload that adds or moves a species renumbers the others.
    let before = before.filter(|(before, _)| names(before).eq(names(scene)));
    let (old_sprites, old_instances) = match before {
        Some((before, instances)) => (&before.sprites[..], instances),
        None => (&[][..], &[][..]),
    };
    let mut old = old_sprites.iter().zip(old_instances).peekable();
    let key = |sprite: &Sprite| (sprite.species, sprite.id);

    let mut living = Vec::with_capacity(scene.sprites.len());
    let mut dead = Vec::new();
    // Both scenes are sorted by that key, so one pass pairs them.
    for sprite in &scene.sprites {
        while let Some((_, gone)) = old.next_if(|(old, _)| key(old) < key(sprite)) {
            dead.push(vanishing(gone));
        }
        let was = old.next_if(|(old, _)| key(old) == key(sprite));
        living.push(arriving(scene, sprite, was.map(|(_, was)| was)));
    }
    living.append(&mut dead);
    living.extend(old.map(|(_, gone)| vanishing(gone)));
    living
}

fn names(scene: &Scene) -> impl Iterator<Item = &str> {
    scene.species.iter().map(|look| look.name.as_str())
}

fn arriving(scene: &Scene, sprite: &Sprite, was: Option<&SpriteInstance>) -> SpriteInstance {
    let angle = scene.facing(sprite, was.map(|was| (was.position[1], was.angle[1])));
    let mut instance = SpriteInstance::still(sprite, &scene.figures[usize::from(sprite.figure)], angle);
    instance.size[0] = was.map_or(0.0, |was| was.size[1]);
    if let Some(was) = was {
        if scene.is_a_walk((Pos2::from(sprite.position) - Pos2::from(was.position[1])).into()) {
            instance.position[0] = was.position[1];
        }
        instance.angle[0] = angle - wrap_angle(angle - was.angle[1]);
    }
    instance
}

fn vanishing(was: &SpriteInstance) -> SpriteInstance {
    SpriteInstance {
        position: [was.position[1]; 2],
        angle: [was.angle[1]; 2],
        size: [was.size[1], 0.0],
        ..*was
    }
}

/// The place of an agent among a scene's sprites, which are in order of id within each species.
pub fn sprite_index(scene: &Scene, id: u64) -> Option<usize> {
    let mut first = 0;
    for look in &scene.species {
        let sprites = &scene.sprites[first..first + look.count];
        if let Ok(index) = sprites.binary_search_by_key(&id, |sprite| sprite.id) {
            return Some(first + index);
        }
        first += look.count;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wrapped strip of cells, with a bird of each id at each x.
    fn strip(columns: u32, birds: &[(u64, f32)]) -> Scene {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("scenario.yaml"),
            format!("world: {{ size: [{columns}, 1] }}\nspecies: {{ boid: {{ count: 1 }} }}"),
        )
        .unwrap();
        let mut scene = Scene::of(&mut faunarium::Session::open(folder.path(), &Default::default()).unwrap());
        let bird = scene.sprites[0];
        scene.sprites =
            birds.iter().map(|&(id, x)| Sprite { id, position: [x, 0.5], size: 1.0, ..bird }).collect();
        scene
    }

    fn between(before: &Scene, after: &Scene) -> Vec<SpriteInstance> {
        instances(after, Some((before, &instances(before, None))))
    }

    fn path(instance: &SpriteInstance) -> [f32; 2] {
        instance.position.map(|[x, _]| x)
    }

    #[test]
    fn agents_are_paired_by_id_across_births_and_deaths() {
        let before = strip(50, &[(1, 4.5), (2, 5.5)]);
        let after = strip(50, &[(2, 4.5), (3, 9.5)]);
        let [walker, born, dead] = between(&before, &after)[..] else {
            panic!("expected three instances");
        };
        assert_eq!((path(&walker), walker.size), ([5.5, 4.5], [1.0, 1.0]));
        assert_eq!(walker.angle[1], std::f32::consts::PI);
        assert_eq!((path(&born), born.size), ([9.5, 9.5], [0.0, 1.0]));
        assert_eq!((path(&dead), dead.size), ([4.5, 4.5], [1.0, 0.0]));
    }

    #[test]
    fn nobody_is_interpolated_on_a_jump_or_across_a_wrapped_edge() {
        let jump = between(&strip(50, &[(1, 4.5)]), &strip(50, &[(1, 14.5)]));
        assert_eq!(path(&jump[0]), [14.5, 14.5]);
        let wrap = between(&strip(3, &[(1, 2.5)]), &strip(3, &[(1, 0.5)]));
        assert_eq!(path(&wrap[0]), [0.5, 0.5]);
    }

    #[test]
    fn a_turn_takes_the_short_way_round() {
        let mut before = strip(9, &[(1, 4.5)]);
        let mut after = strip(9, &[(1, 4.5)]);
        before.sprites[0].heading = [-1.0, 0.1];
        after.sprites[0].heading = [-1.0, -0.1];
        let [from, to] = between(&before, &after)[0].angle;
        assert!((to - from - 0.2).abs() < 0.01, "{from} to {to}");
    }
}
