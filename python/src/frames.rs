//! What a run holds, as the columns of tables.

use std::collections::{BTreeMap, BTreeSet};

use faunarium::state::{AgentTable, CellType, RecordTable, Values};
use faunarium::{Error, Result, Session, Value};

/// Each column with its heading.
pub type Frame = Vec<(String, Values)>;

pub fn agents(session: &Session, species: &[String], fields: &[String]) -> Result<Frame> {
    let table = AgentTable::new(&session.model(), species, fields)?;
    let headings = table.columns().iter().map(|column| column.name.clone());
    Ok(headings.zip(table.values(session.state())).collect())
}

/// A row for each tick up to the present, from the first that is known.
pub fn metrics(session: &Session) -> Frame {
    let (timeline, names, now) = (session.timeline(), session.metric_names(), session.tick());
    let firsts = names.iter().filter_map(|name| timeline.series(name).next());
    let first = firsts.map(|(tick, _)| tick).min().unwrap_or(0).min(now);

    let mut frame = time_columns(session, (first..=now).collect());
    for name in names {
        let mut numbers = vec![f64::NAN; (now - first + 1) as usize];
        for (tick, value) in timeline.series(&name).take_while(|&(tick, _)| tick <= now) {
            numbers[(tick - first) as usize] = value.unwrap_or(f64::NAN);
        }
        let is_head_count =
            session.state().count(&name).is_ok() && !numbers.iter().any(|number| number.is_nan());
        let values = match is_head_count {
            true => Values::Whole(numbers.into_iter().map(|count| count as i64).collect()),
            false => Values::Number(numbers),
        };
        frame.push((name, values));
    }
    frame
}

fn time_columns(session: &Session, ticks: Vec<u64>) -> Frame {
    let dates = session.model().calendar.map(|calendar| {
        let texts = ticks.iter().map(|&tick| Value::Text(calendar.date_text(tick)));
        ("date".to_owned(), Values::Other(texts.collect()))
    });
    let ticks = Values::Whole(ticks.into_iter().map(|tick| tick as i64).collect());
    [("tick".to_owned(), ticks)].into_iter().chain(dates).collect()
}

pub fn record_tables(session: &Session) -> BTreeSet<String> {
    let names: BTreeSet<&str> =
        session.timeline().records(session.tick()).map(|record| &*record.table).collect();
    names.into_iter().map(str::to_owned).collect()
}

pub fn records(session: &Session, name: &str) -> Result<Frame> {
    let all = || session.timeline().records(session.tick()).filter(|record| record.table == name);
    let mut table = RecordTable::new(&session.model());
    all().try_for_each(|record| table.learn(record).map(drop))?;

    let mut frame = time_columns(session, all().map(|record| record.tick).collect());
    let (first, own) = (frame.len(), &table.columns()[frame.len()..]);
    let mut columns = vec![vec![Value::Nil; all().count()]; own.len()];
    for (row, record) in all().enumerate() {
        table.values(record).for_each(|(place, value)| columns[place - first][row] = value);
    }
    frame.extend(own.iter().zip(columns).map(|(column, values)| match column.kind {
        CellType::Number => (column.name.clone(), numbers(&values)),
        _ => (column.name.clone(), Values::Other(values)),
    }));
    Ok(frame)
}

fn numbers(values: &[Value]) -> Values {
    Values::Number(values.iter().map(|value| value.number().unwrap_or(f64::NAN)).collect())
}

/// Those of one network, or of all.
pub fn links(session: &Session, network: Option<&str>) -> Result<Frame> {
    let (model, state) = (session.model(), session.state());
    if model.networks.is_empty() {
        return Err(Error::new("this scenario has no `networks`"));
    }
    let names =
        network.map_or_else(|| model.networks.iter().map(|known| &*known.name).collect(), |name| vec![name]);
    let mut links = Vec::new();
    for name in &names {
        links.extend(state.links(name)?);
    }
    let end = |end: usize| Values::Whole(links.iter().map(|link| link.ends()[end] as i64).collect());
    let networks = Values::Other(links.iter().map(|link| Value::Text(link.network().to_owned())).collect());
    let mut frame = vec![("network".into(), networks), ("from".into(), end(0)), ("to".into(), end(1))];

    let chosen = model.networks.iter().filter(|known| names.contains(&&*known.name));
    let values_of = |name| links.iter().map(|link| link.value(name).unwrap_or_default()).collect();
    let fields: BTreeMap<&str, Vec<Value>> =
        chosen.flat_map(|known| &known.fields).map(|field| (&*field.name, values_of(&field.name))).collect();
    frame.extend(fields.into_iter().map(|(name, values)| (name.to_owned(), Values::Other(values))));
    Ok(frame)
}
