//! A random model gives one run: compiled or not, on any threads, after a resume, and on replay.
//!
//! `FAUNARIUM_FUZZ_ROUNDS` makes a longer run of it.

use faunarium::{Options, Session, reference};
use faunarium_tests::{Sketch, Trial, over_seeds, random_model};

const USUAL_MODELS: u64 = 16;
const TICKS: u64 = 6;

/// All that can be seen of a run's next ticks, and whether they all passed.
fn watch(trial: &mut Trial, ticks: u64, traces: bool) -> (Vec<String>, bool) {
    let mut seen = Vec::new();
    for _ in 0..ticks {
        // Probes must not change what a tick does.
        let agent = trial.session.agents().last().map(|agent| agent.id()).filter(|_| traces);
        let trace = agent.map(|agent| trial.session.trace(agent, trial.session.tick()).unwrap());
        let outcome =
            trial.session.step().and_then(|()| Ok((trial.session.metrics()?, trial.session.display()?)));
        seen.push(format!("{} {} {outcome:?}", trial.session.hash(), trial.printed()));
        if let Some(trace) = trace.filter(|_| outcome.is_ok()) {
            assert_eq!(
                (trace.hash, trace.error.map(|error| error.to_string())),
                (trial.session.hash(), None)
            );
        }
        if outcome.is_err() {
            return (seen, false);
        }
    }
    (seen, true)
}

/// Says whether the model ran to its end.
fn check(seed: u64) -> bool {
    let files = random_model::files(seed);
    let listing: String = files.iter().map(|(name, text)| format!("\n-- {name}\n{text}")).collect();
    let sketch = Sketch::new("");
    files.iter().for_each(|(name, text)| sketch.write(name, text));
    let open = |options: Options| {
        let trial = sketch.try_open(options.seed(seed).limit("agents=3000"));
        trial.unwrap_or_else(|error| panic!("model {seed}: {error}{listing}"))
    };

    let expected = watch(&mut open(Options::new().jit(false).threads(1)), TICKS, false);
    for threads in [1, 3] {
        let seen = watch(&mut open(Options::new().threads(threads)), TICKS, threads == 1);
        assert_eq!(seen, expected, "model {seed}, compiled, on {threads} threads{listing}");
    }
    if !expected.1 {
        return false;
    }

    let (save, quiet) = (sketch.root().join("run.fauna"), Options::new().on_print(|_| {}));
    open(Options::new()).run(TICKS / 2).session.save(&save).unwrap();
    let mut resumed = Session::open(&save, &quiet).unwrap();
    (TICKS / 2..TICKS).try_for_each(|_| resumed.step()).unwrap();
    assert!(expected.0.last().unwrap().starts_with(&resumed.hash()), "model {seed}, resumed{listing}");
    resumed.save(&save).unwrap();
    assert_eq!(Session::replay(&save, &quiet).unwrap().mismatch, None, "model {seed}, replayed{listing}");
    true
}

#[test]
fn a_random_model_gives_one_run() {
    let count = std::env::var("FAUNARIUM_FUZZ_ROUNDS").map_or(USUAL_MODELS, |rounds| rounds.parse().unwrap());
    // On a worker of rayon's, a run would keep to one thread.
    let on_its_own_thread = |seed| std::thread::spawn(move || check(seed)).join().unwrap();
    let finished =
        over_seeds(count, on_its_own_thread).into_iter().filter(|&finished| finished).count() as u64;
    assert!(4 * finished >= 3 * count, "only {finished} of {count} ran to their end, so little was compared");
}

#[test]
fn the_generator_knows_every_function() {
    let vocabulary = random_model::vocabulary();
    let is_for_tools = |signature: &str| {
        ["t.", "file.", "tests(", "importer("].iter().any(|start| signature.starts_with(start))
    };
    let functions = reference::entries().iter().filter(|entry| entry.signature.ends_with(')'));
    let unknown: Vec<&str> = functions
        .map(|entry| entry.signature.as_str())
        .filter(|signature| !is_for_tools(signature))
        .filter(|signature| {
            let name = signature.split('(').next().unwrap();
            let call = name.rfind(':').map_or(name, |colon| &name[colon..]);
            !["(", " {"].iter().any(|bracket| vocabulary.contains(&format!("{call}{bracket}")))
        })
        .collect();
    assert_eq!(unknown, [""; 0], "add these to tests/src/random_model/grammar.txt");
}
