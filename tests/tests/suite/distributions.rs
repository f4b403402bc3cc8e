//! Draws that fall beyond the bounds of a gene or a layer.

use faunarium_tests::Sketch;

use crate::{assert_near, assert_says};

fn ants(genes: &str) -> Sketch {
    Sketch::new(&format!("species: {{ ant: {{ count: 20000, genes: {{ {genes} }} }} }}")).species(
        "ant",
        "state = { free = 0 }, genes = { bold = gene(0.5, { min = 0, max = 1 }),
            legs = gene(2, { whole = true, min = 1, max = 3 }), spots = gene(0.5, { length = 2, min = 0, max = 1 }) }",
    )
}

fn share(values: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    values.iter().filter(|&&value| test(value)).count() as f64 / values.len() as f64
}

#[test]
fn a_pile_at_the_bounds_gets_a_warning_with_its_size() {
    // Of a normal distribution, 31.7% lies beyond one deviation. Of an exponential one, 1/e lies beyond the mean.
    for (genes, percent) in [
        ("bold: { normal: [0.5, 0.5] }", "31.7%"),
        ("spots: { normal: [0.5, 0.5] }", "31.7%"),
        ("bold: { choice: [0.5, { exponential: 1 }] }", "36.8%"),
    ] {
        assert_says(
            &ants(genes).open().warned(),
            &[percent, &genes[..4], "scenario.yaml:1", "outside: redraw"],
        );
    }
    let layer =
        Sketch::new("world: { size: [2, 2] }\nlayers: { grass: { max: 1, initial: { uniform: [0, 4] } } }");
    assert_says(&layer.open().warned(), &["75%", "`grass`"]);
    for genes in ["bold: { normal: [0.5, 0.1] }", "legs: { uniform: [1, 3] }", "free: { normal: [0, 9] }"] {
        assert_eq!(ants(genes).open().warned(), "");
    }
}

#[test]
fn clamping_on_purpose_is_the_same_run_with_no_warning() {
    let clamped = ants("bold: { normal: [0.5, 0.5], outside: clamp }").open();
    assert_eq!(clamped.session.hash(), ants("bold: { normal: [0.5, 0.5] }").open().session.hash());
    assert_eq!(clamped.warned(), "");
}

#[test]
fn redrawing_gives_the_truncated_distribution() {
    let trial =
        ants("bold: { normal: [0.5, 0.5], outside: redraw }, legs: { normal: [2, 1], outside: redraw }")
            .open();
    let bold = trial.numbers("bold");
    assert_eq!((share(&bold, |bold| bold <= 0.0 || bold >= 1.0), trial.warned()), (0.0, String::new()));
    // From tables: 38.29% lies within half a deviation, 68.27% within one, and 86.64% within one and a half.
    assert_near(share(&bold, |bold| (bold - 0.5).abs() < 0.25), 38.29 / 68.27, 0.015);
    assert_near(share(&trial.numbers("legs"), |legs| legs == 2.0), 38.29 / 86.64, 0.015);
}

#[test]
fn redrawing_is_refused_where_it_means_nothing_or_would_not_end() {
    assert_says(&ants("bold: { normal: [0.5, 1e9], outside: redraw }").failure(), &["hardly any"]);
    assert_says(&ants("free: { normal: [0, 1], outside: redraw }").failure(), &["no bounds"]);
    assert_says(&ants("bold: { chance: 0.5, outside: redraw }").failure(), &["goes with `normal`"]);
}
