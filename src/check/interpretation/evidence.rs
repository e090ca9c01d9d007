//! The counts, over a program's traced runs, that support or contradict one interpretation.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Interpretation, MappedRecord, Sample, TurnEncoding, Usage};
use crate::check::trace::{Record, RecordKind};
use crate::game::Side;
use crate::solve::{BestValue, compute_transition_value};

/// The credit for a wrong value that is another move's value, or that has one sign wrong.
const NEAR_MISS_CREDIT: f32 = 0.8;

#[derive(Clone, Copy, Default)]
pub(super) struct Ratio {
    pub sum: f32,
    pub count: f32,
}

impl Ratio {
    fn add(&mut self, observation: impl Into<f32>) {
        self.sum += observation.into();
        self.count += 1.0;
    }

    pub fn get_mean(self) -> f32 {
        self.sum / self.count.max(1.0)
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    /// Of all records: those that are correct, or follow from their children.
    pub explained: Ratio,
    /// Of the records with piles left: those that are correct, and those that are explained.
    pub correct: Ratio,
    pub explained_nonterminal: Ratio,
    /// Of the transitions: those that a legal move or round makes, and those that take the piles of one move.
    pub legal: Ratio,
    pub single_move: Ratio,
    /// Of the transitions: those whose piles no move or round takes, and those that drop the score so far.
    pub impossible: Ratio,
    pub dropped_score: Ratio,
    /// Of the correct records with children: those with a child for a best move. The rest used an untraced value.
    pub shows_best_move: Ratio,
    /// Of the runs: those whose answer follows from the value of the initial state.
    pub gives_answer: Ratio,
    /// Whether an argument that the interpretation ignores may change what a call should return. Either it differs
    /// between calls on one state, as a pruning bound does, or it never changes, as a stuck turn flag does.
    pub has_unexplained_argument: bool,
    /// Of the first player's later turns: those that are correct. They tell a turn counter from an overflowed flag.
    pub correct_after_first_round: Ratio,
}

impl Evidence {
    pub fn collect(interpretation: &Interpretation, samples: &[Sample], usage: Usage) -> Self {
        let mut evidence = Self::default();
        for sample in samples {
            let view = SampleView::new(interpretation, sample);
            // A cell that is read too early holds no value that the program computed.
            for index in (0..sample.records.len())
                .filter(|&index| sample.records[index].kind != RecordKind::Read)
            {
                evidence.add_record(&view, index);
            }
            evidence.gives_answer.add(view.gives_answer(usage));
            evidence.has_unexplained_argument |= view.has_free_argument();
        }
        evidence.has_unexplained_argument |= has_constant_argument(interpretation, samples);
        evidence
    }

    fn add_record(&mut self, view: &SampleView, index: usize) {
        let SampleView {
            interpretation,
            sample,
            mapped,
            ..
        } = view;
        let (record, children) = (&sample.records[index], &sample.children[index]);
        let Some(own) = &mapped[index] else {
            self.explained.add(false);
            // A call may go past the end of the row, but it makes no further call from there.
            if !record.is_cell() && !children.is_empty() {
                self.impossible.add(true);
            }
            return;
        };
        let credit = if own.is_correct {
            1.0
        } else {
            view.compute_credit(index).unwrap_or(0.0)
        };
        self.explained.add(credit);
        if !own.state.remaining.is_empty() {
            self.correct.add(own.is_correct);
            if sample.depths[index] >= 2 && own.mover == Side::First {
                self.correct_after_first_round.add(own.is_correct);
            }
            self.explained_nonterminal.add(credit);
        }
        let mut has_best_child = own.state.lead == own.state.stones;
        for &child_index in children {
            let Some(child) = &mapped[child_index] else {
                continue;
            };
            let is_single_move = sample.reference.find_move(own.state, child.state).is_some();
            let is_round = !is_single_move && sample.reference.is_round(own.state, child.state);
            let is_turn_correct = (child.mover == own.mover) == is_round
                || interpretation.turn == TurnEncoding::Absent
                || record.is_cell()
                || !view.has_second_player;
            self.single_move.add(is_single_move);
            self.impossible.add(!is_single_move && !is_round);
            self.legal.add(
                is_turn_correct && (is_round || own.state.successors.contains(&child.state.state)),
            );
            let gain = own.state.stones - child.state.stones;
            let calls = [record, &sample.records[child_index]];
            self.dropped_score.add(
                !is_round
                    && !interpretation
                        .meaning
                        .accumulates_gain(calls, own.mover, gain),
            );
            has_best_child |= own.state.evaluate_move(child.state) == own.state.lead;
        }
        if own.is_correct && !children.is_empty() {
            self.shows_best_move.add(has_best_child);
        }
    }
}

fn has_constant_argument(interpretation: &Interpretation, samples: &[Sample]) -> bool {
    let calls = || {
        samples
            .iter()
            .flat_map(|sample| &sample.records)
            .filter(|record| !record.is_cell())
    };
    let slots = interpretation.list_slots();
    calls().next().is_some_and(|first| {
        let mut ignored = (0..first.arguments.len()).filter(|slot| !slots.contains(slot));
        ignored.any(|slot| {
            first.get_integer(slot).is_some()
                && calls().all(|call| call.get_integer(slot) == first.get_integer(slot))
        })
    })
}

/// One sample under one interpretation.
struct SampleView<'a> {
    interpretation: &'a Interpretation,
    sample: &'a Sample<'a>,
    mapped: Vec<Option<MappedRecord<'a>>>,
    /// False if the turn flag is never flipped, which is then the program's fault and not the interpretation's.
    has_second_player: bool,
}

impl<'a> SampleView<'a> {
    fn new(interpretation: &'a Interpretation, sample: &'a Sample<'a>) -> Self {
        let mapped = interpretation.map_records(sample);
        let has_second_player = mapped
            .iter()
            .flatten()
            .any(|record| record.mover == Side::Second);
        Self {
            interpretation,
            sample,
            mapped,
            has_second_player,
        }
    }

    /// Returns how well a wrong value follows by the recurrence from its children's values, correct or not.
    fn compute_credit(&self, index: usize) -> Option<f32> {
        let (sample, meaning) = (self.sample, &self.interpretation.meaning);
        let own = self.mapped[index].as_ref()?;
        let list_operands = |[gain_sign, reply_sign]: [i64; 2]| {
            sample.children[index].iter().filter_map(move |&child| {
                let stones = self.mapped[child]
                    .as_ref()
                    .map_or(0, |child| child.state.stones);
                let reply = meaning.decode_lead(
                    &sample.records[child],
                    reply_sign,
                    stones,
                    own.mover.other(),
                )?;
                Some((gain_sign * (own.state.stones - stones), reply))
            })
        };
        let lead = meaning.decode_lead(&sample.records[index], 1, own.state.stones, own.mover)?;
        if BestValue::from_iter(list_operands([1, 1])).0 == Some(lead) {
            return Some(1.0);
        }
        let mut near_misses = [[1, 1], [1, -1], [-1, 1]]
            .into_iter()
            .flat_map(list_operands);
        near_misses
            .any(|(gain, reply)| compute_transition_value(gain, reply) == lead)
            .then_some(NEAR_MISS_CREDIT)
    }

    /// Returns the record from which the answer is taken, if that is the initial state's, and the first player's lead
    /// according to it.
    fn find_initial_record(&self) -> Option<(&Record, Option<i64>)> {
        let reference = self.sample.reference;
        let (record, mapped) =
            self.sample
                .records
                .iter()
                .zip(&self.mapped)
                .rfind(|(record, mapped)| {
                    record.is_answer_source()
                        && mapped
                            .as_ref()
                            .is_some_and(|mapped| mapped.is_initial(reference))
                })?;
        Some((
            record,
            self.interpretation.meaning.decode_lead(
                record,
                1,
                mapped.as_ref()?.state.stones,
                Side::First,
            ),
        ))
    }

    fn gives_answer(&self, Usage { format, measure }: Usage) -> bool {
        let stones = self.sample.reference.problem.piles().iter().sum();
        let answer = self.sample.answer;
        self.find_initial_record().is_some_and(|(record, lead)| {
            let value = record.value.get(0).unwrap_or(&record.value);
            measure.is_some()
                || lead
                    .is_some_and(|lead| format.accepts(answer, &format.create_answer(lead, stones)))
                || self.interpretation.meaning.matches_format(format) && value == answer
        })
    }

    fn has_free_argument(&self) -> bool {
        let slots = self.interpretation.list_slots();
        let mut first_records = FxHashMap::default();
        let calls = self
            .sample
            .records
            .iter()
            .filter(|record| !record.is_cell());
        calls.into_iter().any(|record| {
            let key: Vec<_> = slots
                .iter()
                .map(|&slot| record.get_argument(slot))
                .collect();
            let first: &Record = first_records.entry((&record.name, key)).or_insert(record);
            // A memo that is passed along changes too, but keeps its length.
            let get_shape = |(_, value): &(String, Value)| {
                value
                    .as_array()
                    .map_or(value.clone(), |list| list.len().into())
            };
            !first
                .arguments
                .iter()
                .map(get_shape)
                .eq(record.arguments.iter().map(get_shape))
        })
    }
}

impl Interpretation {
    /// Returns the first player's lead as the program computes it.
    pub fn decode_initial_lead(&self, sample: &Sample) -> Option<i64> {
        let view = SampleView::new(self, sample);
        view.find_initial_record()?.1
    }
}
