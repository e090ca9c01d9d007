//! Infers how a program represents the recurrence, and applies that to one failing run.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cause::{Analysis, list_memo_lines};
use super::component::Component;
use super::{Diagnosis, FirstError, GradedRecord};
use crate::Result;
use crate::check::inputs::InputGenerator;
use crate::check::interpretation::{
    Fit, Interpretation, Measure, ReferenceTable, Sample, Usage, select_best,
};
use crate::check::shrink::{Deadline, shrink_row};
use crate::check::trace::{ProgramTrace, Record, RecordKind};
use crate::check::{Assignment, Program, TracedRun};

const PROBE_LENGTHS: [usize; 9] = [2, 3, 3, 4, 5, 5, 6, 7, 9];
/// Large enough that two meanings rarely give the same value by chance.
const PROBE_MAGNITUDE: i64 = 60;

/// One traced run of the whole program.
struct Probe {
    reference: ReferenceTable,
    trace: ProgramTrace,
    answer: Value,
}

impl Probe {
    fn record(
        program: &mut dyn Program,
        assignment: &Assignment,
        piles: &[i64],
    ) -> Result<Option<Self>> {
        let reference = ReferenceTable::new(assignment.create_problem(piles)?);
        let run = program.trace(piles, None)?.and_then(TracedRun::into_answer);
        Ok(run.map(|(trace, answer)| Self {
            reference,
            trace,
            answer,
        }))
    }

    /// Returns the call that gave the answer. A script has none.
    fn find_entry_call(&self) -> Option<&Record> {
        let mut roots = self
            .trace
            .records
            .iter()
            .filter(|record| record.parent.is_none());
        roots.rfind(|root| root.kind == RecordKind::Call && root.value == self.answer)
    }

    fn create_sample(&self, component: &Component) -> Sample<'_> {
        Sample::new(
            &self.reference,
            self.trace
                .select_records(|record| component.contains(record)),
            &self.answer,
        )
    }
}

pub struct ProgramModel<'a> {
    assignment: &'a Assignment,
    pub is_traced: bool,
    /// The memo decorators, whose calls are merged into those of the functions that they wrap.
    wrappers: Vec<String>,
    /// `None` if the program has neither a recursive function nor a table.
    component: Option<Component>,
    interpretations: Vec<(Interpretation, Fit)>,
    /// The lines that only ever return a stored value.
    memo_lines: BTreeSet<usize>,
    /// Each probed row, with the first player's lead as the program computes it.
    pub leads: Vec<(Vec<i64>, i64)>,
}

impl<'a> ProgramModel<'a> {
    pub fn infer(program: &mut dyn Program, assignment: &'a Assignment) -> Result<Self> {
        let mut probes = Vec::new();
        for piles in generate_probe_rows(assignment) {
            probes.extend(Probe::record(program, assignment, &piles)?);
        }
        let mut model = Self {
            assignment,
            is_traced: !probes.is_empty(),
            wrappers: Vec::new(),
            component: None,
            interpretations: Vec::new(),
            memo_lines: BTreeSet::new(),
            leads: Vec::new(),
        };
        let Some(largest) =
            (0..probes.len()).max_by_key(|&index| probes[index].trace.records.len())
        else {
            return Ok(model);
        };
        model.wrappers = probes[largest].trace.list_wrappers();
        probes
            .iter_mut()
            .for_each(|probe| model.remove_wrappers(probe));
        let usage = Usage {
            format: assignment.format,
            measure: find_measure_in_use(program, assignment)?,
        };
        let get_score = |interpretations: &[(Interpretation, Fit)]| {
            interpretations.first().map_or(0.0, |(_, fit)| fit.score)
        };
        let components = Component::list_candidates(&probes[largest].trace);
        let has_several_tables = matches!(components[..], [Component::Table { .. }, _, ..]);
        for component in components {
            let samples: Vec<_> = probes
                .iter()
                .map(|probe| probe.create_sample(&component))
                .collect();
            let mut interpretations = select_best(&samples, usage);
            // Among several tables, the trace does not show which write a read was for.
            for (_, fit) in interpretations.iter_mut().filter(|_| has_several_tables) {
                fit.tries_single_moves = false;
            }
            if model.component.is_some()
                && get_score(&interpretations) <= get_score(&model.interpretations)
            {
                continue;
            }
            let decode_lead = |sample: &Sample| {
                let lead = interpretations.first()?.0.decode_initial_lead(sample)?;
                Some((sample.reference.problem.piles().to_vec(), lead))
            };
            model.leads = samples.iter().filter_map(decode_lead).collect();
            model.memo_lines = list_memo_lines(&samples);
            (model.component, model.interpretations) = (Some(component), interpretations);
        }
        Ok(model)
    }

    fn remove_wrappers(&self, probe: &mut Probe) {
        for wrapper in &self.wrappers {
            probe.trace.remove_wrapper(wrapper);
        }
    }

    /// Traces the program on `piles`. There is no diagnosis if tracing changes its `untraced_answer`.
    pub fn diagnose(
        &self,
        program: &mut dyn Program,
        piles: &[i64],
        untraced_answer: Option<&Value>,
    ) -> Result<Option<Diagnosis>> {
        let Some(component) = &self.component else {
            return Ok(None);
        };
        let probe = Probe::record(program, self.assignment, piles)?;
        let Some(mut probe) =
            probe.filter(|probe| untraced_answer.is_none_or(|answer| *answer == probe.answer))
        else {
            return Ok(None);
        };
        self.remove_wrappers(&mut probe);
        let sample = probe.create_sample(component);
        let expected = self.assignment.compute_expected(piles)?;
        let analyse = |(interpretation, fit): &'_ (Interpretation, Fit)| {
            let analysis = Analysis::new(
                &sample,
                interpretation,
                *fit,
                &self.memo_lines,
                &probe.trace,
            );
            let first_error = match analysis.find_first_wrong() {
                Some(index) => FirstError::for_record(&analysis, index),
                None if self.assignment.accepts(&probe.answer, &expected) => None,
                None => probe
                    .find_entry_call()
                    .and_then(|entry| FirstError::for_entry_call(&analysis, entry, &expected)),
            };
            let records =
                (0..sample.records.len()).map(|index| GradedRecord::new(&analysis, index));
            (first_error, records.collect::<Vec<_>>())
        };
        let results: Vec<_> = self.interpretations.iter().map(analyse).collect();
        let errors: Vec<_> = results.iter().map(|(error, _)| error.as_ref()).collect();
        let get_claim =
            |error: &Option<&FirstError>| error.map(|error| (error.index, error.expected.clone()));
        // An interpretation that finds no error in a function's wrong run has not understood the program.
        let is_agreed = errors
            .iter()
            .all(|error| get_claim(error) == get_claim(&errors[0]))
            && (errors.iter().all(Option::is_some) || self.assignment.entry_point.is_none());
        let is_cause_agreed = errors
            .windows(2)
            .all(|pair| pair[0].map(|error| &error.cause) == pair[1].map(|error| &error.cause));
        let mut agreed = results.into_iter().next().filter(|_| is_agreed);
        if let Some((Some(error), _)) = &mut agreed {
            error.cause.take_if(|_| !is_cause_agreed);
        }
        let interpretation = self
            .interpretations
            .first()
            .map(|(interpretation, _)| interpretation)
            .filter(|_| agreed.is_some());
        let (first_error, records) = agreed.unwrap_or_else(|| {
            (
                None,
                sample
                    .records
                    .iter()
                    .map(|record| GradedRecord::ungraded(record, &[]))
                    .collect(),
            )
        });
        let state_slots: BTreeSet<_> = interpretation
            .iter()
            .flat_map(|interpretation| {
                interpretation
                    .mapping
                    .list_slots()
                    .into_iter()
                    .chain(interpretation.turn.get_slot())
            })
            .collect();
        let get_name = |slot: usize| Some(sample.records.first()?.arguments.get(slot)?.0.clone());
        Ok(Some(Diagnosis {
            piles: piles.to_vec(),
            name: component.get_name(),
            is_table: matches!(component, Component::Table { .. }),
            meaning: interpretation.map(|interpretation| interpretation.meaning.clone()),
            state_names: state_slots.into_iter().filter_map(get_name).collect(),
            records,
            first_error,
        }))
    }

    /// Where the answer is always true, only the inner values can show a mistake.
    pub fn find_hidden_error(&self, program: &mut dyn Program) -> Result<Option<Diagnosis>> {
        let mut smallest = None;
        let mut has_error = |piles: &[i64]| {
            let diagnosis = self
                .diagnose(program, piles, None)?
                .filter(|diagnosis| diagnosis.first_error.is_some());
            Ok(diagnosis
                .map(|diagnosis| smallest = Some(diagnosis))
                .is_some())
        };
        for piles in generate_probe_rows(self.assignment) {
            if has_error(&piles)? {
                shrink_row(
                    &self.assignment.constraints,
                    piles,
                    Deadline::new(),
                    has_error,
                )?;
                break;
            }
        }
        Ok(smallest)
    }
}

fn generate_probe_rows(assignment: &Assignment) -> [Vec<i64>; PROBE_LENGTHS.len()] {
    let mut generator = InputGenerator::new(&assignment.constraints, 5);
    PROBE_LENGTHS.map(|length| generator.generate_row(length, PROBE_MAGNITUDE))
}

/// Tests whether the program treats the value of its initial state as a total or as a lead, however wrong that
/// value is. It is given a small value, which wins as a lead and loses as a total.
fn find_measure_in_use(
    program: &mut dyn Program,
    assignment: &Assignment,
) -> Result<Option<Measure>> {
    const FORCED_VALUE: i64 = 3;
    const ROW: [i64; 8] = [5, 9, 4, 7, 8, 6, 3, 9];
    let run = program
        .trace(&ROW, Some(FORCED_VALUE))?
        .and_then(TracedRun::into_answer);
    let Some((_, answer)) = run.filter(|(trace, _)| trace.is_forced) else {
        return Ok(None);
    };
    let stones = ROW.iter().sum();
    let leads = [
        (Measure::Lead, FORCED_VALUE),
        (Measure::Total, 2 * FORCED_VALUE - stones),
    ];
    let gives_answer = |&(_, lead): &(Measure, i64)| {
        assignment.accepts(&answer, &assignment.format.create_answer(lead, stones))
    };
    Ok(leads
        .into_iter()
        .find(gives_answer)
        .map(|(measure, _)| measure))
}
