//! Pairs each agent with itself in the scene before, so that the shader can move it in between.

use std::f32::consts::{PI, TAU};

use eframe::egui::{Pos2, Vec2};
use faunarium::internal::{Edges, Scene, Shape, SpaceKind, Sprite};

use super::Instance;

/// One instance for each of the scene's sprites, in order, then one for each that has just died.
/// `before` is the previous scene with what this function made of it.
pub fn instances(scene: &Scene, before: Option<(&Scene, &[Instance])>) -> Vec<Instance> {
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

fn arriving(scene: &Scene, sprite: &Sprite, was: Option<&Instance>) -> Instance {
    let look = &scene.species[usize::from(sprite.species)];
    let position = Pos2::from(sprite.position);
    let mut instance = Instance::still(look, position, look.size);
    let heading = Vec2::from(sprite.heading);
    let Some(was) = was else {
        instance.size[0] = 0.0;
        // Until they have moved, half look the other way, or a herd would stand as if on parade.
        let stance = match look.shape {
            Shape::Sheep | Shape::Wolf if sprite.id % 2 == 1 => PI,
            _ => instance.angle[1],
        };
        instance.angle = [facing(look.shape, heading).unwrap_or(stance); 2];
        return instance;
    };

    let mut step = position - Pos2::from(was.position[1]);
    if is_a_walk(scene, step) {
        instance.position[0] = was.position[1];
    } else {
        step = Vec2::ZERO;
    }
    // Grid animals have no velocity, so they face the way that they last went.
    let angle = facing(look.shape, heading).or_else(|| facing(look.shape, step)).unwrap_or(was.angle[1]);
    let turn = (angle - was.angle[1] + PI).rem_euclid(TAU) - PI;
    instance.angle = [angle - turn, angle];
    instance
}

fn vanishing(was: &Instance) -> Instance {
    Instance { position: [was.position[1]; 2], angle: [was.angle[1]; 2], size: [was.size[1], 0.0], ..*was }
}

/// The angle that shows `direction`, if it shows anything.
fn facing(shape: Shape, direction: Vec2) -> Option<f32> {
    match shape {
        // Seen from the side, these look only left or right.
        Shape::Sheep | Shape::Wolf if direction.x == 0.0 => None,
        Shape::Sheep | Shape::Wolf => Some(if direction.x < 0.0 { PI } else { 0.0 }),
        Shape::Bird | Shape::Fish | Shape::Bug | Shape::Triangle if direction != Vec2::ZERO => {
            Some(direction.angle())
        }
        _ => None,
    }
}

/// Whether a move is worth showing as travel. A jump, or a wrap to the far side, is not.
fn is_a_walk(scene: &Scene, step: Vec2) -> bool {
    let extent = Vec2::from(scene.extent);
    let wrapped = scene.edges == Edges::Wrap && (step.abs() - extent / 2.0).max_elem() > 0.0;
    let longest = match scene.space {
        SpaceKind::Grid | SpaceKind::Hex => 3.0,
        SpaceKind::Continuous | SpaceKind::None => extent.max_elem() / 8.0,
    };
    !wrapped && step.length() <= longest
}

#[cfg(test)]
mod tests {
    use faunarium::internal::SpeciesLook;

    use super::*;

    /// A wrapped strip of cells, with a bug of each id at each x.
    fn strip(columns: u32, bugs: &[(u64, f32)]) -> Scene {
        let sprite = |&(id, x): &(u64, f32)| Sprite { id, species: 0, position: [x, 0.5], heading: [0.0; 2] };
        Scene {
            space: SpaceKind::Grid,
            edges: Edges::Wrap,
            extent: [columns as f32, 1.0],
            columns,
            rows: 1,
            cell_size: 1.0,
            layers: Vec::new(),
            species: vec![SpeciesLook {
                name: "bug".to_owned(),
                shape: Shape::Bug,
                color: [0; 3],
                size: 1.0,
                count: bugs.len(),
            }],
            sprites: bugs.iter().map(sprite).collect(),
        }
    }

    fn between(before: &Scene, after: &Scene) -> Vec<Instance> {
        instances(after, Some((before, &instances(before, None))))
    }

    fn path(instance: &Instance) -> [f32; 2] {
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
        assert_eq!(walker.angle[1], PI);
        assert_eq!((path(&born), born.size), ([9.5, 9.5], [0.0, 1.0]));
        assert_eq!((path(&dead), dead.size), ([4.5, 4.5], [1.0, 0.0]));
    }

    #[test]
    fn nobody_glides_on_a_jump_or_across_a_wrapped_edge() {
        let jump = between(&strip(50, &[(1, 4.5)]), &strip(50, &[(1, 14.5)]));
        assert_eq!(path(&jump[0]), [14.5, 14.5]);
        let wrap = between(&strip(3, &[(1, 2.5)]), &strip(3, &[(1, 0.5)]));
        assert_eq!(path(&wrap[0]), [0.5, 0.5]);
    }

    #[test]
    fn a_turn_takes_the_short_way_round() {
        let (mut before, mut after) = (strip(9, &[(1, 4.5)]), strip(9, &[(1, 4.5)]));
        before.sprites[0].heading = [-1.0, 0.1];
        after.sprites[0].heading = [-1.0, -0.1];
        let [from, to] = between(&before, &after)[0].angle;
        assert!((to - from - 0.2).abs() < 0.01, "{from} to {to}");
    }
}
