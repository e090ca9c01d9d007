//! The order of the work: search for a failing input, reproduce and shrink it, then explain it.

use std::time::Duration;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::collision::shrink_sequence;
use super::diagnosis::ProgramModel;
use super::growth::{COUNTED_LENGTHS, Growth};
use super::inputs::{self, InputGenerator, MAX_SHORT_LENGTH};
use super::mistakes::{Mistake, TraceEvidence, find_unique_key, list_revealing_rows};
use super::shrink::{Deadline, shrink_row};
use super::{
    Assignment, Fault, Language, Outcome, Program, Report, Run, Slowness, TracedRun, Verdict,
};
use crate::words::row;
use crate::{Error, Result};

pub const MAX_TRACED_PILE_COUNT: usize = 24;
/// An interpreter needs more than the default time limit for a correct quadratic solution on 5,000 piles.
const MAX_INTERPRETED_QUADRATIC_LENGTH: usize = 1_000;

/// How many inputs of each kind are tried.
struct Budget {
    /// Every row of small piles up to this length.
    exhaustive_length: u32,
    random_count: usize,
    /// To tell the known mistakes apart.
    classification_count: usize,
}

const FULL_BUDGET: Budget = Budget {
    exhaustive_length: 4,
    random_count: 770,
    classification_count: 110,
};
const REDUCED_BUDGET: Budget = Budget {
    exhaustive_length: 3,
    random_count: 55,
    classification_count: 22,
};

/// `user_inputs` are tried after the smallest rows.
pub(super) fn check_program(
    program: &mut dyn Program,
    assignment: &Assignment,
    user_inputs: &[Vec<i64>],
    language: Option<Language>,
) -> Result<Report> {
    let constraints = &assignment.constraints;
    if let Some((number, piles)) = (1..)
        .zip(user_inputs)
        .find(|(_, piles)| !constraints.allows(piles))
    {
        return Err(Error::Input(format!(
            "case {number} of `file` is {}, and this problem has {}",
            row(piles),
            constraints.describe()
        )));
    }
    let is_compiled = matches!(language, Some(Language::Java | Language::Cpp));
    let max_length = match is_compiled || assignment.game.about().axes.len() == 1 {
        true => constraints.max_pile_count,
        false => constraints
            .max_pile_count
            .min(MAX_INTERPRETED_QUADRATIC_LENGTH),
    };
    let mut checker = Checker {
        budget: if program.is_expensive_to_start() {
            REDUCED_BUDGET
        } else {
            FULL_BUDGET
        },
        program,
        assignment,
        history: Vec::new(),
        passed: FxHashSet::default(),
        answers: Vec::new(),
        timings: Vec::new(),
        report: Report::new(assignment),
    };
    match checker.search(user_inputs, max_length)? {
        Some(failure) => {
            let failure = checker.minimise_failure(failure)?;
            checker.explain_failure(failure)?;
        }
        None if constraints.is_always_won => {
            let model = ProgramModel::infer(checker.program, assignment)?;
            checker.report.diagnosis = model.find_hidden_error(checker.program)?;
        }
        None => {}
    }
    Ok(checker.report)
}

struct Checker<'a> {
    program: &'a mut dyn Program,
    assignment: &'a Assignment,
    budget: Budget,
    /// The inputs of the search so far, whose effects a function may remember.
    history: Vec<Vec<i64>>,
    /// The short inputs that it got right.
    passed: FxHashSet<Vec<i64>>,
    /// Its answers on short inputs, right or wrong.
    answers: Vec<(Vec<i64>, Value)>,
    /// Its time for each length, within one stage of the search.
    timings: Vec<(usize, Duration)>,
    report: Report,
}

struct Failure {
    piles: Vec<i64>,
    run: Run,
    expected: Value,
}

impl Failure {
    /// Whether it ended by itself, so that repeating it is quick.
    fn is_shrinkable(&self) -> bool {
        matches!(self.run.outcome, Outcome::Answer(_) | Outcome::Crash(_))
    }
}

impl Checker<'_> {
    /// Runs `piles` in the program's current state.
    fn run_input(&mut self, piles: &[i64]) -> Result<Option<Failure>> {
        let run = self.program.run(piles)?;
        let expected = self.assignment.compute_expected(piles)?;
        self.report.input_count += 1;
        if let Outcome::Answer(actual) = &run.outcome
            && self.assignment.accepts(actual, &expected)
        {
            self.timings.push((piles.len(), run.time));
            self.report.max_passed_length = self.report.max_passed_length.max(piles.len());
            if piles.len() <= MAX_TRACED_PILE_COUNT && self.passed.insert(piles.to_vec()) {
                self.answers.push((piles.to_vec(), actual.clone()));
            }
            return Ok(None);
        }
        Ok(Some(Failure {
            piles: piles.to_vec(),
            run,
            expected,
        }))
    }

    /// Runs `piles` from the program's initial state.
    fn run_isolated(&mut self, piles: &[i64]) -> Result<Option<Failure>> {
        self.program.reset();
        let failure = self.run_input(piles)?;
        if let Some(Failure {
            run:
                Run {
                    outcome: Outcome::Answer(actual),
                    ..
                },
            ..
        }) = &failure
            && piles.len() <= MAX_TRACED_PILE_COUNT
        {
            self.answers.push((piles.to_vec(), actual.clone()));
        }
        Ok(failure)
    }

    /// Returns the failure of the last of `inputs`, if it fails after the others and passes alone.
    fn run_sequence(&mut self, inputs: &[Vec<i64>]) -> Result<Option<Failure>> {
        let Some((last, earlier)) = inputs.split_last() else {
            return Ok(None);
        };
        self.program.reset();
        for piles in earlier {
            if !matches!(self.program.run(piles)?.outcome, Outcome::Answer(_)) {
                return Ok(None);
            }
        }
        let Some(failure) = self.run_input(last)?.filter(Failure::is_shrinkable) else {
            return Ok(None);
        };
        Ok(self.run_isolated(last)?.is_none().then_some(failure))
    }

    /// Runs every input in one process, as the judge does, until one fails.
    fn search(&mut self, user_inputs: &[Vec<i64>], max_length: usize) -> Result<Option<Failure>> {
        let assignment = self.assignment;
        let constraints = &assignment.constraints;
        let smallest = inputs::list_smallest_rows(constraints, self.budget.exhaustive_length);
        let random = InputGenerator::new(constraints, 2)
            .generate_short_rows()
            .take(self.budget.random_count);
        let mut generator = InputGenerator::new(constraints, 3);
        let stages: [Box<dyn Iterator<Item = _>>; 5] = [
            Box::new(smallest.chain(user_inputs.iter().cloned())),
            Box::new(
                std::iter::once(assignment)
                    .flat_map(list_revealing_rows)
                    .chain(random),
            ),
            Box::new(
                inputs::list_long_lengths(max_length)
                    .map(|length| generator.generate_row(length, i64::MAX)),
            ),
            Box::new(
                inputs::list_long_lengths(max_length)
                    .map(|length| inputs::create_flat_row(constraints, length)),
            ),
            Box::new(
                std::iter::once(max_length)
                    .flat_map(|length| inputs::list_extreme_rows(constraints, length)),
            ),
        ];
        for stage in stages {
            self.timings.clear();
            for piles in stage {
                if self.passed.contains(&piles) {
                    continue;
                }
                if let Some(failure) = self.run_input(&piles)? {
                    return Ok(Some(failure));
                }
                self.history.push(piles);
            }
        }
        Ok(None)
    }

    /// Finds out whether `failure` needs the earlier inputs, and shrinks whatever it needs.
    fn minimise_failure(&mut self, mut failure: Failure) -> Result<Failure> {
        if !failure.is_shrinkable() {
            return Ok(failure);
        }
        let constraints = &self.assignment.constraints;
        if let Some(isolated) = self.run_isolated(&failure.piles)? {
            failure = isolated;
            self.report.input_count -= 1;
            self.report.is_shrunk = shrink_row(
                constraints,
                failure.piles.clone(),
                Deadline::new(),
                |piles| {
                    if self.passed.contains(piles) {
                        return Ok(false);
                    }
                    let smaller = self.run_isolated(piles)?.filter(Failure::is_shrinkable);
                    Ok(smaller.map(|smaller| failure = smaller).is_some())
                },
            )?;
            return Ok(failure);
        }
        let mut inputs = std::mem::take(&mut self.history);
        inputs.push(failure.piles.clone());
        let is_function = self.assignment.entry_point.is_some();
        let mut fails = |inputs: &[Vec<i64>]| {
            let Some(smaller) = self.run_sequence(inputs)? else {
                return Ok(false);
            };
            failure = smaller;
            self.report.earlier_inputs = inputs[..inputs.len() - 1].to_vec();
            Ok(true)
        };
        if is_function && fails(&inputs)? {
            self.report.is_shrunk = shrink_sequence(constraints, inputs, fails)?;
        } else {
            self.report.is_reproducible = false;
        }
        Ok(failure)
    }

    fn explain_failure(
        &mut self,
        Failure {
            piles,
            run,
            expected,
        }: Failure,
    ) -> Result<()> {
        let is_traceable = piles.len() <= MAX_TRACED_PILE_COUNT
            && self.report.is_reproducible
            && self.report.earlier_inputs.is_empty();
        self.report.output = run.output;
        match run.outcome {
            Outcome::Broken(fault) => {
                self.report = Report::for_compile_error(self.assignment, fault);
                return Ok(());
            }
            Outcome::Crash(fault) => {
                self.report.verdict = Verdict::Crash;
                let fault = if is_traceable {
                    self.add_failed_call(fault, &piles)?
                } else {
                    fault
                };
                self.report.fault = Some(fault.sanitised());
            }
            Outcome::Answer(actual) => {
                self.report.verdict = Verdict::Wrong;
                if is_traceable {
                    let model = ProgramModel::infer(self.program, self.assignment)?;
                    self.report.diagnosis = model.diagnose(self.program, &piles, Some(&actual))?;
                    self.report.mistake = self.classify_mistake(&model)?;
                }
                self.report.actual = actual;
            }
            Outcome::Timeout(limit) => {
                self.report.verdict = Verdict::Slow;
                self.report.slowness = Some(self.measure_slowness(&piles, limit)?);
                if piles.len() > MAX_SHORT_LENGTH {
                    return Ok(());
                }
            }
        }
        (self.report.piles, self.report.expected) = (Some(piles), expected);
        Ok(())
    }

    /// The call is taken only from a traced run that ends with the same exception.
    fn add_failed_call(&mut self, fault: Fault, piles: &[i64]) -> Result<Fault> {
        let get_exception = |fault: &Fault| fault.message.split(':').next().map(str::to_owned);
        Ok(match self.program.trace(piles, None)? {
            Some(TracedRun::Crash(mut traced))
                if traced.line == fault.line && get_exception(&traced) == get_exception(&fault) =>
            {
                let arguments = traced.call.as_ref().map_or(&[][..], |call| &call.arguments);
                traced
                    .variables
                    .retain(|(name, value)| !arguments.contains(&(name.clone(), (*value).into())));
                Fault {
                    message: fault.message,
                    ..traced
                }
            }
            _ => fault,
        })
    }

    fn measure_slowness(&mut self, piles: &[i64], limit: Duration) -> Result<Slowness> {
        let constraints = &self.assignment.constraints;
        let is_long = piles.len() > MAX_SHORT_LENGTH;
        let mut growth = None;
        if is_long {
            let mut traces = Vec::new();
            for length in COUNTED_LENGTHS {
                let run = self
                    .program
                    .trace(&constraints.clamp_row(piles[..length].to_vec()), None)?;
                traces.extend(run.and_then(TracedRun::into_answer).map(|(trace, _)| trace));
            }
            let has_rising_lengths = self.timings.is_sorted_by(|a, b| a.0 < b.0);
            growth = traces
                .as_slice()
                .try_into()
                .ok()
                .and_then(Growth::from_calls);
            growth = growth
                .or_else(|| Growth::from_timings(&self.timings).filter(|_| has_rising_lengths));
        }
        Ok(Slowness {
            length: piles.len(),
            seconds: limit.as_secs_f64(),
            is_flat: is_long && piles == inputs::create_flat_row(constraints, piles.len()),
            growth,
        })
    }

    /// A known mistake must give every answer so far, the wrong ones included, and then those of more inputs.
    fn classify_mistake(&mut self, model: &ProgramModel) -> Result<Option<(&'static str, usize)>> {
        let assignment = self.assignment;
        let mut mistakes = Mistake::list_all(assignment);
        let mut more_inputs = InputGenerator::new(&assignment.constraints, 4)
            .generate_short_rows()
            .take(self.budget.classification_count);
        // The latest answers are the wrong ones, which rule out most mistakes at once.
        self.answers.reverse();
        let mut compared_count = 0;
        loop {
            mistakes.retain(|mistake| {
                mistake.gives_answers(assignment, &self.answers[compared_count..])
            });
            compared_count = self.answers.len();
            let Some(piles) = more_inputs.next().filter(|_| !mistakes.is_empty()) else {
                let evidence = model.is_traced.then_some(TraceEvidence {
                    first_error: self.report.get_first_error(),
                    leads: &model.leads,
                });
                return Ok(find_unique_key(mistakes, assignment, evidence)
                    .map(|key| (key, compared_count)));
            };
            if !self.passed.contains(&piles)
                && self
                    .run_isolated(&piles)?
                    .is_some_and(|failure| !matches!(failure.run.outcome, Outcome::Answer(_)))
            {
                return Ok(None);
            }
        }
    }
}
