//! Everything that the page's script moves a cursor over: one table of states, one of moves, and
//! each run as a letter for each event. The script needs no rule of any game to follow them.

mod model;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use super::measures::Measures;
use super::model_steps::{find_line, select_caption};
use super::table::Grid;
use super::{Lesson, LessonRef, Show};
use crate::analysis::Playout;
use crate::game::{Problem, State};
use crate::game::{Scoring, Side};
use crate::solve::{self, Event, Method, Notation, Oracle, count_calls};

/// The game is playable while all its legal moves number no more than this.
pub(crate) const MAX_PLAYABLE_MOVES: usize = 1_000_000;

/// A method that was not requested is omitted past this many calls. Plain recursion reaches any
/// limit within a few more piles, so its own is low.
fn get_call_limit(method: Method) -> usize {
    match method {
        Method::Plain => 30_000,
        Method::Memo => solve::MAX_CALLS,
        Method::Table => 1_000_000,
    }
}

/// A larger game goes without its misreadings, which would only add to the size of its page.
const MAX_MISREAD_MOVES: usize = 5_000;

/// Numbers written as differences, which compress far better than the numbers.
#[derive(Default)]
struct Deltas(Vec<i64>);

impl Serialize for Deltas {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(
            self.0
                .iter()
                .scan(0, |last, &next| Some(next - std::mem::replace(last, next))),
        )
    }
}

impl FromIterator<usize> for Deltas {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        Self(numbers.into_iter().map(|number| number as i64).collect())
    }
}

#[derive(Hash, PartialEq, Eq, Serialize)]
struct ActionName {
    label: String,
    /// In a game, what follows "takes" in a sentence.
    object: String,
    /// The phrase on an edge of the tree.
    action: String,
}

/// A game's columns and a model's are both here, and those of the other are empty.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Replay {
    piles: Vec<i64>,
    start: usize,
    /// The side that moves at each turn of a cycle. A model has none.
    turn_order: Vec<usize>,
    /// The side that wins if the first player's lead is negative, zero or positive.
    winners: [Option<usize>; 3],
    /// A model's states, and the values that are not the integers that encode them.
    state_names: Vec<String>,
    value_names: BTreeMap<i64, String>,
    /// The values with which a model's choice is never best: false and the infinities.
    failure_values: Vec<i64>,
    move_names: Vec<ActionName>,
    /// The expressions of the moves. `{N}` is the subproblem at offset N, and `{offer}` a game's immediate term.
    forms: Vec<String>,
    takes_from_back: bool,
    /// The name of each argument of `dp`, and a column for each.
    axes: Vec<&'static str>,
    arguments: Vec<Deltas>,
    /// For each argument and each move, how far off a misreading of the rules lands.
    misread: Vec<Deltas>,
    states: States,
    moves: Moves,
    /// For each heatmap that needs one, a column with each state's number. For regret it is the strategy's choice.
    views: BTreeMap<&'static str, Deltas>,
    pub runs: BTreeMap<&'static str, Run>,
    /// The contest's choices and perfect play's, if the page replays them.
    pub lines: Vec<Vec<usize>>,
    pub is_playable: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct States {
    first_pile: Deltas,
    end_pile: Deltas,
    value: Deltas,
    is_base_case: Deltas,
    /// What the player to move and the other player score if the game ends there.
    terminal_own: Deltas,
    terminal_other: Deltas,
    /// A state's moves run up to the next state's first, so this has one entry more.
    first_move: Deltas,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Moves {
    /// The state of each call. A move's calls begin at its `first_call`; if that is empty, each move has one.
    to: Deltas,
    first_call: Deltas,
    /// Indices into `move_names` and `forms`. If empty, they are the move's position in its state, and 0.
    name: Deltas,
    form: Deltas,
    gain: Deltas,
    offer: Deltas,
    value: Deltas,
    loss: Deltas,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Run {
    /// The letter of each event's [`Kind`](solve::Kind).
    kinds: String,
    /// For a model, each event's source line, and its caption as an index into `caption_keys`.
    lines: Deltas,
    captions: Deltas,
    caption_keys: Vec<&'static str>,
    /// The state of each call that no move leads to.
    roots: Deltas,
    /// The states that it meets, and each one's cell in its table.
    states: Deltas,
    cells: Deltas,
    column_names: Vec<String>,
    row_names: Vec<String>,
    axis_titles: [String; 2],
    slice_names: Vec<String>,
}

/// What the page needs of a run, which is far less than a trace.
#[derive(Default)]
struct Recording {
    method: Method,
    kinds: String,
    roots: Vec<State>,
    met: FxHashSet<State>,
    expanded: Vec<State>,
    lines: Deltas,
    captions: Deltas,
    caption_keys: IndexSet<&'static str>,
}

impl Recording {
    fn new(lesson: LessonRef, method: Method) -> Self {
        let mut recording = Self {
            method,
            ..Self::default()
        };
        match lesson {
            LessonRef::Game(lesson) => {
                solve::run(lesson.problem(), method, |event| recording.observe(event))
            }
            LessonRef::Model(lesson) => {
                let problem = lesson.get_problem();
                // For each state, the number of calls that its open call has made. No state is open twice.
                let mut call_counts = vec![0; problem.iter_states().len()];
                let mut latest_call = (State(0, 0), 0);
                solve::run(problem, method, |event| {
                    match event {
                        Event::Visit { state } => call_counts[state.0] = 0,
                        Event::Transition { state, .. } => {
                            latest_call = (state, call_counts[state.0]);
                            call_counts[state.0] += 1;
                        }
                        _ => {}
                    }
                    recording
                        .lines
                        .0
                        .push(find_line(problem, method, event, latest_call).into());
                    recording.captions.0.push(
                        recording
                            .caption_keys
                            .insert_full(select_caption(problem, event))
                            .0 as i64,
                    );
                    recording.observe(event);
                })
            }
        };
        recording
    }

    #[inline]
    fn observe(&mut self, event: Event<State>) {
        match event {
            Event::Visit { state } => {
                self.met.insert(state);
                self.roots.extend(
                    (self.method == Method::Table || self.kinds.is_empty()).then_some(state),
                );
            }
            Event::Store { state, .. } | Event::Return { state, .. } => self.expanded.push(state),
            _ => {}
        }
        self.kinds.push(event.kind().letter());
    }

    /// Returns the method's name with its run.
    fn into_run(self, lesson: LessonRef, numbering: &Numbering) -> (&'static str, Run) {
        let grid = Grid::new(lesson.get_layout(), self.met.iter().copied()).wrapped();
        let met: Vec<_> = numbering
            .states
            .iter()
            .filter(|&&state| self.met.contains(&state) && grid.holds(state))
            .collect();
        let function = match lesson {
            LessonRef::Game(_) => "dp",
            LessonRef::Model(lesson) => lesson
                .get_problem()
                .get_model()
                .get_memoised_function()
                .get_short_name(),
        };
        let run = Run {
            kinds: self.kinds,
            lines: self.lines,
            captions: self.captions,
            caption_keys: self.caption_keys.into_iter().collect(),
            roots: self
                .roots
                .iter()
                .map(|root| numbering.numbers[root])
                .collect(),
            states: met.iter().map(|state| numbering.numbers[state]).collect(),
            cells: met
                .iter()
                .map(|&&state| grid.place(state))
                .map(|(column, row)| row * grid.columns + column)
                .collect(),
            column_names: (0..grid.columns)
                .map(|column| grid.column_name(column))
                .collect(),
            row_names: (0..grid.rows)
                .map(|row| grid.format_row_name(row).unwrap_or_else(|| function.into()))
                .collect(),
            axis_titles: grid.axis_titles(),
            slice_names: grid.layout.slice_names.clone(),
        };
        (self.method.name(), run)
    }
}

/// Every state that legal play reaches, base cases' moves included, unless that is too many.
pub(crate) fn playable_states(problem: &Problem) -> Option<FxHashSet<State>> {
    let mut seen = FxHashSet::from_iter([problem.start()]);
    let mut waiting = vec![problem.start()];
    let mut moves = 0;
    while let Some(state) = waiting.pop() {
        moves =
            Some(moves + problem.move_count(state)).filter(|&moves| moves <= MAX_PLAYABLE_MOVES)?;
        waiting.extend(
            problem
                .moves(state)
                .map(|step| step.next)
                .filter(|&next| seen.insert(next)),
        );
    }
    Some(seen)
}

impl Replay {
    /// With the runs if `has_stepper`, and with every legal move if `has_play`.
    pub fn new(lesson: &Lesson, has_stepper: bool, has_play: bool) -> crate::Result<Self> {
        let problem = lesson.problem();
        let recordings = if has_stepper {
            record_runs(lesson.into())
        } else {
            Vec::new()
        };
        let lines = if has_stepper && has_play {
            replayed_lines(lesson)
        } else {
            Vec::new()
        };
        let playable = has_play.then(|| playable_states(problem)).flatten();
        let is_playable = playable.is_some();
        let on_lines = || {
            lines
                .iter()
                .flat_map(|line| &line.turns)
                .map(|turn| turn.state)
        };

        let mut with_moves = playable.unwrap_or_default();
        with_moves.extend(on_lines());
        with_moves.extend(recordings.iter().flat_map(|recording| &recording.expanded));
        let mut named = with_moves.clone();
        named.insert(problem.start());
        named.extend(recordings.iter().flat_map(|recording| &recording.met));
        named.extend(
            on_lines()
                .flat_map(|state| problem.moves(state))
                .map(|step| step.next),
        );

        let numbering = Numbering::new(named);
        let (states, moves) = tables(problem, &numbering, &with_moves);
        let most_moves = with_moves
            .iter()
            .map(|&state| problem.move_count(state))
            .max()
            .unwrap_or(0);
        let argument = |axis: usize| {
            numbering
                .states
                .iter()
                .map(|state| [state.0, state.1][axis])
                .collect()
        };
        let choices = |line: &&Playout| line.turns.iter().map(|turn| turn.choice).collect();
        let views = match has_stepper && has_play {
            true => list_view_columns(lesson.into(), &numbering)?,
            false => BTreeMap::new(),
        };
        Ok(Self {
            views,
            turn_order: Side::BOTH.map(Side::index).into(),
            winners: [-1, 0, 1].map(|lead| {
                Side::BOTH
                    .into_iter()
                    .find(|side| side.lead(lead) > 0)
                    .map(Side::index)
            }),
            state_names: Vec::new(),
            value_names: BTreeMap::new(),
            failure_values: Vec::new(),
            forms: vec!["{offer} − {0}".into()],
            piles: problem.piles().to_vec(),
            start: numbering.numbers[&problem.start()],
            move_names: (0..most_moves)
                .map(|choice| {
                    let name = problem.move_name(choice);
                    ActionName {
                        label: name.label,
                        object: name.object,
                        action: problem.format_action(problem.start(), choice),
                    }
                })
                .collect(),
            arguments: (0..problem.about().axes.len()).map(argument).collect(),
            takes_from_back: problem
                .moves(problem.start())
                .any(|step| step.taken.start > 0),
            axes: problem.about().axes.iter().map(|axis| axis.name).collect(),
            misread: if moves.to.0.len() <= MAX_MISREAD_MOVES {
                misread(problem, &numbering, &with_moves)
            } else {
                Vec::new()
            },
            states,
            moves,
            runs: recordings
                .into_iter()
                .map(|recording| recording.into_run(lesson.into(), &numbering))
                .collect(),
            lines: lines.iter().map(choices).collect(),
            is_playable,
        })
    }
}

/// The states that the script knows, in an order that keeps neighbours' numbers close.
struct Numbering {
    states: Vec<State>,
    numbers: FxHashMap<State, usize>,
}

impl Numbering {
    fn new(states: FxHashSet<State>) -> Self {
        let mut states = Vec::from_iter(states);
        states.sort_unstable_by_key(|&State(first, second)| (second, first));
        Self {
            numbers: states.iter().copied().zip(0..).collect(),
            states,
        }
    }
}

/// A state without a number in a view gets -1.
fn list_view_columns(
    lesson: LessonRef,
    numbering: &Numbering,
) -> crate::Result<BTreeMap<&'static str, Deltas>> {
    let trace = lesson.trace()?;
    let nodes: Vec<_> = numbering
        .states
        .iter()
        .map(|&state| trace.node(state))
        .collect();
    let create_column = |measures: Measures| {
        Deltas(
            nodes
                .iter()
                .map(|node| node.and_then(|node| measures[node.index()]).unwrap_or(-1))
                .collect(),
        )
    };
    let mut columns = BTreeMap::new();
    let has_lead_view = lesson
        .as_game()
        .is_some_and(|lesson| lesson.problem.about().scoring == Scoring::Total);
    for show in [Show::Visits, Show::Order]
        .into_iter()
        .chain(has_lead_view.then_some(Show::Lead))
    {
        columns.insert(show.name(), create_column(lesson.measures(trace, show)?));
    }
    if let Some(lesson) = lesson
        .as_game()
        .filter(|lesson| lesson.options.contest.is_fallible(Side::First))
    {
        let choices = lesson
            .list_strategy_choices(trace)?
            .iter()
            .map(|choice| choice.map(|choice| choice as i64));
        columns.insert(Show::Regret.name(), create_column(choices.collect()));
    }
    Ok(columns)
}

/// The chosen method's run, and those of the others that are short enough.
fn record_runs(lesson: LessonRef) -> Vec<Recording> {
    let problem = lesson.get_recurrence();
    let is_short = |method: Method| count_calls(problem, method, get_call_limit(method)).is_some();
    let methods = Method::ALL
        .into_iter()
        .filter(|&method| method == lesson.get_method() || is_short(method));
    methods
        .map(|method| Recording::new(lesson, method))
        .collect()
}

/// The contest and perfect play, or neither if they have too many moves to choose from.
fn replayed_lines(lesson: &Lesson) -> Vec<&Playout> {
    let lines = [&*lesson.comparison().played, &*lesson.comparison().optimal];
    let turns = lines.iter().flat_map(|line| &line.turns);
    let moves: usize = turns
        .map(|turn| lesson.problem().move_count(turn.state))
        .sum();
    if moves <= MAX_PLAYABLE_MOVES {
        lines.into()
    } else {
        Vec::new()
    }
}

fn tables(
    problem: &Problem,
    numbering: &Numbering,
    with_moves: &FxHashSet<State>,
) -> (States, Moves) {
    let mut states = States::default();
    let mut moves = Moves::default();
    let mut oracle = Oracle::by_recurrence(problem);
    for &state in &numbering.states {
        let left = problem.remaining(state);
        let value = oracle.value(state);
        states.first_pile.0.push(left.start as i64);
        states.end_pile.0.push(left.end as i64);
        states.value.0.push(value);
        let [own, other] = problem.compute_terminal_scores(state);
        states.terminal_own.0.push(own);
        states.terminal_other.0.push(other);
        states
            .is_base_case
            .0
            .push(problem.base_case(state).is_some().into());
        states.first_move.0.push(moves.to.0.len() as i64);
        if !with_moves.contains(&state) {
            continue;
        }
        for candidate in oracle.candidates(state) {
            moves
                .to
                .0
                .push(numbering.numbers[&candidate.step.next] as i64);
            moves.gain.0.push(problem.gain(&candidate.step));
            moves.offer.0.push(candidate.offer);
            moves.value.0.push(candidate.value);
            moves
                .loss
                .0
                .push(problem.about().scoring.loss(value - candidate.value));
        }
    }
    states.first_move.0.push(moves.to.0.len() as i64);
    (states, moves)
}

fn misread(problem: &Problem, numbering: &Numbering, with_moves: &FxHashSet<State>) -> Vec<Deltas> {
    let Some((_, game)) = problem.game().misreadings().into_iter().next() else {
        return Vec::new();
    };
    let count = problem.piles().len();
    let mut columns: Vec<_> = problem
        .about()
        .axes
        .iter()
        .map(|_| Deltas::default())
        .collect();
    for &state in numbering
        .states
        .iter()
        .filter(|state| with_moves.contains(state))
    {
        for (choice, step) in problem.moves(state).enumerate() {
            let wrong = if choice < game.move_count(count, state) {
                game.play(count, state, choice).next
            } else {
                step.next
            };
            let offsets = [
                wrong.0 as i64 - step.next.0 as i64,
                wrong.1 as i64 - step.next.1 as i64,
            ];
            columns
                .iter_mut()
                .zip(offsets)
                .for_each(|(column, offset)| column.0.push(offset));
        }
    }
    columns
}
