//! What a child inherits.

use crate::base::{Stream, Value};
use crate::schema::{Gene, Mutation};

/// A child's value for one gene: either parent's with equal chance, and then with chance `rate`,
/// mutated. In a list of numbers, both happen to each number by itself.
pub fn inherit(gene: &Gene, rate: f64, parent: Value, mate: Option<Value>, stream: &mut Stream) -> Value {
    match (parent, mate) {
        (Value::List(items), mate) if gene.length.is_some() => {
            let mates = match &mate {
                Some(Value::List(mates)) => &mates[..],
                _ => &[],
            };
            let item = |(index, own): (usize, &Value)| {
                let mates = mates.get(index).and_then(Value::number);
                match *own {
                    // As plain numbers, which are far quicker to pass about.
                    Value::Number(own) if gene.choices.is_empty() => {
                        let number =
                            mates.filter(|_| stream.chance(0.5)).map_or(own, |mates| gene.nearest(mates));
                        Value::Number(if mutates(gene, rate, stream) {
                            shifted(gene, number, stream)
                        } else {
                            number
                        })
                    }
                    _ => inherit_single(gene, rate, own.clone(), mates.map(Value::Number), stream),
                }
            };
            Value::List(items.iter().enumerate().map(item).collect())
        }
        (parent, mate) => inherit_single(gene, rate, parent, mate, stream),
    }
}

fn inherit_single(gene: &Gene, rate: f64, parent: Value, mate: Option<Value>, stream: &mut Stream) -> Value {
    // A mate of another species may carry a value that this one does not allow.
    let is_allowed = |value: &Value| gene.choices.is_empty() || gene.choices.contains(value);
    let value = match mate {
        Some(mates) if stream.chance(0.5) && is_allowed(&mates) => gene.bounded(mates),
        _ => parent,
    };
    mutated(gene, rate, value, stream)
}

/// One number or choice, which with chance `rate` has mutated.
pub fn mutated(gene: &Gene, rate: f64, value: Value, stream: &mut Stream) -> Value {
    if !mutates(gene, rate, stream) {
        return value;
    }
    if gene.mutation == Mutation::Switch {
        let others: Vec<&Value> = gene.choices.iter().filter(|&choice| *choice != value).collect();
        return stream.pick(&others).map_or(value, |&other| other.clone());
    }
    value.number().map_or(value, |number| Value::Number(shifted(gene, number, stream)))
}

#[inline(always)]
fn mutates(gene: &Gene, rate: f64, stream: &mut Stream) -> bool {
    gene.mutation != Mutation::None && stream.chance(rate)
}

/// A number after a mutation.
fn shifted(gene: &Gene, number: f64, stream: &mut Stream) -> f64 {
    match gene.mutation {
        Mutation::Step(step) if stream.chance(0.5) => gene.nearest(number + step),
        Mutation::Step(step) => gene.nearest(number - step),
        Mutation::Gaussian(deviation) => gene.nearest(number + deviation * stream.normal()),
        Mutation::Switch | Mutation::None => number,
    }
}
