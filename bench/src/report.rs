//! The results, as a table and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use crate::instruction_set::InstructionSet;
use crate::key::Key;

pub struct Report {
    wanted: Vec<Key>,
    rows: BTreeMap<Key, Row>,
    notes: Vec<String>,
}

/// The value of a key, and the absolute figures that it comes from.
pub struct Row {
    value: f64,
    unit: &'static str,
    ours: f64,
    peer: Option<(&'static str, f64)>,
}

impl Row {
    /// How many times faster we are than a named peer.
    pub fn speedup(unit: &'static str, ours: f64, peer: (&'static str, f64)) -> Self {
        Self { value: peer.1 / ours, unit, ours, peer: Some(peer) }
    }

    /// How many times longer we take than a named peer.
    pub fn cost(unit: &'static str, ours: f64, peer: (&'static str, f64)) -> Self {
        Self { value: ours / peer.1, unit, ours, peer: Some(peer) }
    }

    pub fn absolute(unit: &'static str, ours: f64) -> Self {
        Self { value: ours, unit, ours, peer: None }
    }
}

impl Report {
    pub fn new(wanted: Vec<Key>) -> Self {
        Self { wanted, rows: BTreeMap::new(), notes: Vec::new() }
    }

    pub fn wants(&self, key: Key) -> bool {
        self.wanted.contains(&key)
    }

    /// Keeps the row if its key was asked for.
    pub fn add(&mut self, key: Key, row: Row) {
        if self.wants(key) {
            self.rows.insert(key, row);
        }
    }

    /// Adds a line above the table.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.rows.iter().map(|(key, row)| (key.to_string(), row.value)).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let set = InstructionSet::in_use();
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        writeln!(f, "instruction set: {set}\n")?;
        write_line(f, ["key", "unit", "blockrig", "peer", "", "value", "target", ""])?;
        for (key, Row { value, unit, ours, peer }) in &self.rows {
            let (peer, theirs) = peer.map(|(name, time)| (name, figure(time))).unwrap_or_default();
            let target = key.target(set);
            let verdict =
                target.map_or("", |target| if target.is_met_by(*value) { "met" } else { "MISSED" });
            let target = target.map(|target| target.to_string()).unwrap_or_default();
            let key = key.to_string();
            let (ours, value) = (figure(*ours), figure(*value));
            write_line(f, [&key, unit, &ours, &theirs, peer, &value, &target, verdict])?;
        }
        Ok(())
    }
}

fn write_line(f: &mut fmt::Formatter<'_>, cells: [&str; 8]) -> fmt::Result {
    let [key, unit, ours, theirs, peer, value, target, verdict] = cells;
    let line =
        format!("{key:22}{unit:14}{ours:>9}{theirs:>8} {peer:22}{value:>6}  {target:9}{verdict}");
    writeln!(f, "{}", line.trim_end())
}

/// About three significant digits.
pub fn figure(number: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].into_iter().filter(|&bound| number < bound).count();
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wanted_keys_are_judged_against_their_targets() {
        let mut report = Report::new(vec![Key::CompileVsJs, Key::LoadVsJson]);
        report.add(Key::CompileVsJs, Row::speedup("ns", 2.0, ("peer", 6.0)));
        report.add(Key::LoadVsJson, Row::cost("ns", 5.0, ("peer", 2.0)));
        report.add(Key::InstanceBytes, Row::absolute("bytes", 1.0));
        assert_eq!(report.to_json().to_string(), r#"{"compile_vs_js":3.0,"load_vs_json":2.5}"#);
        let table = report.to_string();
        let verdicts: Vec<_> = table.lines().filter_map(|line| line.rsplit(' ').next()).collect();
        assert_eq!(verdicts[3..], ["met", "MISSED"]);
    }
}
