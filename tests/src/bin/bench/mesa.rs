//! Mesa's side of the benchmark: one Python process, tests/peers/worker.py, that times itself.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use faunarium_tests::models::{Model, Size};
use serde_json::{Value, json};

use crate::run::{Outcome, Run};
use crate::{Result, python};

pub struct Mesa {
    worker: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Mesa {
    pub fn start() -> Result<Mesa> {
        let mut worker = Command::new(python::interpreter()?)
            .arg(python::peer_file("worker.py"))
            // NumPy would start a thread for each core, and every side gets one.
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot start the Mesa worker: {error}"))?;
        let requests = worker.stdin.take().expect("standard input is piped");
        let replies = BufReader::new(worker.stdout.take().expect("standard output is piped"));
        Ok(Mesa { worker, requests, replies })
    }

    pub fn run(&mut self, model: Model, size: Size, seed: u64) -> Result<Run> {
        let request = json!({
            "model": model.name(),
            "size": size.name(),
            "ticks": model.ticks(),
            "seed": seed,
        });
        let mut reply = String::new();
        if writeln!(self.requests, "{request}").is_err() || self.replies.read_line(&mut reply)? == 0 {
            return Err(format!("the Mesa worker stopped while running {model}").into());
        }
        parse_run(model, &reply).ok_or_else(|| format!("cannot read the Mesa worker's reply: {reply}").into())
    }
}

impl Drop for Mesa {
    fn drop(&mut self) {
        // Either call fails only if the worker has already gone.
        let _ = self.worker.kill();
        let _ = self.worker.wait();
    }
}

fn parse_run(model: Model, reply: &str) -> Option<Run> {
    let reply: Value = serde_json::from_str(reply).ok()?;
    let value_of = |name: &&str| reply["metrics"][name].as_f64();
    let metrics = model.metric_names().iter().map(value_of);
    Some(Run {
        seconds: reply["seconds"].as_f64()?,
        outcome: Outcome {
            agent_steps: reply["agent_steps"].as_u64()?,
            metrics: metrics.collect::<Option<_>>()?,
        },
    })
}
