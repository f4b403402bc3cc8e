//! What a child inherits.

use crate::base::{Stream, Value};
use crate::schema::{Gene, Mutation};

/// A child's value for one gene: either parent's with equal chance, perhaps mutated.
pub fn inherit(gene: &Gene, parent: Value, mate: Option<Value>, stream: &mut Stream) -> Value {
    let inherited = match mate {
        Some(mates) if stream.chance(0.5) => mates,
        _ => parent,
    };
    match inherited {
        Value::Number(number) => Value::Number(mutate(gene, number, stream)),
        other => other,
    }
}

fn mutate(gene: &Gene, value: f64, stream: &mut Stream) -> f64 {
    let change = match gene.mutation {
        Mutation::None => return value,
        _ if !stream.chance(gene.rate) => return value,
        Mutation::Step(step) if stream.chance(0.5) => step,
        Mutation::Step(step) => -step,
        Mutation::Gaussian(deviation) => deviation * stream.normal(),
    };
    (value + change).clamp(gene.min, gene.max)
}
