//! A playout as a table and as JSON, for `solve` and `compare`.

use std::io::{self, Write};

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use stonetrace::analysis::{Contest, Playout, Turn};
use stonetrace::game::{Problem, Side};
use stonetrace::lesson::Lesson;
use stonetrace::request::Request;
use stonetrace::words::{abridged, counted, number, score, signed};
use stonetrace::{Error, Result};

use crate::cli::terminal::{self, DIM};

/// A table shows this many turns from the start and from the end of a game, and its mistakes.
const LEADING_TURN_COUNT: usize = 40;
const TRAILING_TURN_COUNT: usize = 10;

/// The totals and the moves of a playout. It allocates one label for each move index, and none for each turn.
pub struct PlayoutJson<'a> {
    problem: &'a Problem,
    playout: &'a Playout,
}

impl<'a> PlayoutJson<'a> {
    pub fn new(problem: &'a Problem, playout: &'a Playout) -> Self {
        Self { problem, playout }
    }
}

impl Serialize for PlayoutJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let turns = &self.playout.turns;
        let choices = turns
            .iter()
            .flat_map(|turn| turn.ties.iter().chain([&turn.choice]));
        let labels: Vec<_> = (0..choices.max().map_or(0, |choice| choice + 1))
            .map(|choice| self.problem.move_name(choice).label)
            .collect();
        let get_label = |choice: &usize| &labels[*choice];
        let moves = turns.iter().map(|turn| get_label(&turn.choice));
        let ties = turns
            .iter()
            .map(|turn| JsonArray(turn.ties.iter().map(get_label)));
        let [first, second] = self.playout.totals();
        let mut object = serializer.serialize_struct("Playout", 6)?;
        object.serialize_field("first", &first)?;
        object.serialize_field("second", &second)?;
        object.serialize_field("margin", &self.playout.margin())?;
        object.serialize_field("winner", &self.playout.winner())?;
        object.serialize_field("moves", &JsonArray(moves))?;
        object.serialize_field("ties", &JsonArray(ties))?;
        object.end()
    }
}

/// Serialises an iterator without collecting it.
struct JsonArray<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for JsonArray<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(Serialize)]
pub struct GradedPlayoutJson<'a> {
    /// Both are `None` if the moves were given.
    strategy: Option<String>,
    opponent: Option<String>,
    #[serde(flatten)]
    playout: PlayoutJson<'a>,
    losses: Vec<i64>,
    /// A 1-based move number: the first player's, or either side's if the moves were given.
    first_mistake: Option<usize>,
    opponent_first_mistake: Option<usize>,
    by_tie_break: Option<bool>,
}

impl<'a> GradedPlayoutJson<'a> {
    pub fn new(problem: &'a Problem, contest: &Contest, playout: &'a Playout) -> Self {
        let [own_mistake, opponent_mistake] =
            Side::BOTH.map(|side| playout.first_mistake(side).map(|index| index + 1));
        let uses_strategies = contest.moves.is_empty();
        Self {
            strategy: uses_strategies.then(|| contest.strategy.name()),
            opponent: uses_strategies.then(|| contest.opponent.name()),
            playout: PlayoutJson::new(problem, playout),
            losses: playout.turns.iter().map(|turn| turn.loss).collect(),
            first_mistake: own_mistake
                .into_iter()
                .chain(opponent_mistake.filter(|_| !uses_strategies))
                .min(),
            opponent_first_mistake: opponent_mistake,
            by_tie_break: playout.by_tie_break,
        }
    }
}

pub fn write_table(out: &mut dyn Write, lesson: &Lesson, playout: &Playout) -> io::Result<()> {
    let problem = lesson.problem();
    let count = playout.turns.len();
    let is_reported_mistake = |index: usize| {
        lesson
            .comparison()
            .mistakes
            .iter()
            .any(|mistake| mistake.turn == index)
    };
    let is_listed = |index: usize| {
        index < LEADING_TURN_COUNT
            || index + TRAILING_TURN_COUNT >= count
            || is_reported_mistake(index)
    };
    let format_row = |(index, turn): (usize, &Turn)| {
        let remark = match (turn.loss, &turn.ties[..]) {
            (0, []) => String::new(),
            (0, ties) => format!(
                "ties with {}",
                abridged(ties, 6, |&choice| problem.move_name(choice).label)
            ),
            (loss, _) => format!("gives away {}", number(loss)),
        };
        let cells = vec![
            (index + 1).to_string(),
            lesson.player(turn.mover).to_owned(),
            problem.state_name(turn.state),
            problem.move_name(turn.choice).label,
            abridged(&problem.piles()[turn.step.taken.clone()], 6, |&pile| {
                number(pile)
            }),
            signed(turn.gain),
            score(turn.totals),
            remark,
        ];
        (
            if turn.loss > 0 {
                terminal::player(turn.mover).bold()
            } else {
                terminal::player(turn.mover)
            },
            cells,
        )
    };
    let rows: Vec<_> = playout
        .turns
        .iter()
        .enumerate()
        .filter(|&(index, _)| is_listed(index))
        .map(format_row)
        .collect();
    let omitted_count = count - rows.len();
    terminal::table(
        out,
        &[
            "#>", "Player", "State", "Move>", "Takes", "Gain>", "Score>", "",
        ],
        rows,
    )?;
    if omitted_count > 0 {
        writeln!(
            out,
            "{DIM}{} left out; --json has every move.{DIM:#}\n",
            counted(omitted_count, "turn")
        )?;
    }
    Ok(())
}

/// Calls `write_case` for each case of the input. Nothing is printed unless every case succeeds.
pub fn print_each_case(
    request: &Request,
    is_json: bool,
    write_case: impl Fn(Problem, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let problems = request.problems()?;
    let mut text = Vec::new();
    let count = problems.len();
    for (number, problem) in (1..).zip(problems) {
        if count > 1 && !is_json {
            let separator = if text.is_empty() || text.ends_with(b"\n\n") {
                ""
            } else {
                "\n"
            };
            text.extend(format!("{separator}{DIM}Case {number} of {count}{DIM:#}\n").bytes());
        }
        let add_case_number = |error: Error| {
            if count > 1 {
                error.within(&format!("case {number}"))
            } else {
                error
            }
        };
        write_case(problem, &mut text).map_err(add_case_number)?;
    }
    if is_json {
        terminal::emit(|out| out.write_all(&text))
    } else {
        terminal::print(|out| out.write_all(&text))
    }
}

/// The fields of one case, with the piles as they were parsed.
#[derive(Serialize)]
pub struct CaseJson<'a, T> {
    #[serde(flatten)]
    fields: T,
    piles: &'a [i64],
    /// The same, as a model's input is given.
    input: InputJson<'a>,
}

#[derive(Serialize)]
pub struct InputJson<'a> {
    pub piles: &'a [i64],
}

impl<'a, T> CaseJson<'a, T> {
    pub fn new(fields: T, piles: &'a [i64]) -> Self {
        Self {
            fields,
            piles,
            input: InputJson { piles },
        }
    }
}

#[cfg(test)]
mod tests {
    use stonetrace::games;
    use stonetrace::solve::Oracle;

    use super::*;

    #[test]
    fn json_labels_moves_that_appear_only_as_ties() {
        let game = games::find(Some("stone-game"), None, None).unwrap();
        let problem = Problem::new(game, vec![3, 3]).unwrap();
        let playout = Playout::optimal(&mut Oracle::new(&problem)).unwrap();
        assert_eq!(
            serde_json::to_string(&PlayoutJson::new(&problem, &playout)).unwrap(),
            r#"{"first":3,"second":3,"margin":0,"winner":"tie","moves":["L","L"],"ties":[["R"],[]]}"#
        );
    }
}
