//! Scores interpretations, and selects those that a diagnosis may rely on.
//!
//! The constants are tuned on `tests/corpus`: first for no false statement, and then for the most faults located.

use super::evidence::Evidence;
use super::{Interpretation, Measure, Sample, TurnEncoding};
use crate::check::AnswerFormat;

// The weights of the terms in a score. The share of explained records has the weight 1.
const CORRECT_WEIGHT: f32 = 0.3;
const GIVES_ANSWER_WEIGHT: f32 = 0.3;
const LEGAL_WEIGHT: f32 = 0.2;
const IMPOSSIBLE_PENALTY: f32 = 1.0;
const DROPPED_SCORE_PENALTY: f32 = 1.0;
const EXACT_BONUS: f32 = 0.5;
/// For values that are about the opponent or the second player, or about turns that no argument or name shows.
const UNUSUAL_PENALTY: f32 = 0.15;
/// An argument that alternates with every move is almost certainly a turn flag.
const TURN_FLAG_BONUS: f32 = 0.3;
/// Few rows end in a tie, so this prefers the problem's own rule for one.
const TIE_RULE_BONUS: f32 = 0.02;

/// Fewer values than this can fit by chance, so their evidence is discounted in proportion.
const FULL_EVIDENCE_COUNT: f32 = 9.0;
/// With this share of correct values, the interpretation holds whatever the program does with them.
const MIN_EXACT_SHARE: f32 = 0.97;
/// The share of observations with which a property counts as holding.
const MIN_CONSISTENT_SHARE: f32 = 0.8;
const MIN_TURN_FLAG_SHARE: f32 = 0.9;
const MIN_COMPLETE_TRACE_SHARE: f32 = 0.95;
const MIN_SINGLE_MOVE_SHARE: f32 = 0.5;
// An interpretation is plausible if it reaches any one of these.
const MIN_EXPLAINED_SHARE: f32 = 0.5;
const MIN_CORRECT_SHARE: f32 = 0.3;
const MIN_LEGAL_SHARE: f32 = 0.7;
/// A mapping is rejected if the identity makes this much more of the values correct.
const MAX_CORRECT_SHARE_DEFICIT: f32 = 0.1;
/// Every interpretation within this distance of the best must agree before a value is reported as wrong.
const AMBIGUITY_MARGIN: f32 = 0.01;

/// What a program does with the value of its recursive function.
#[derive(Clone, Copy)]
pub struct Usage {
    pub format: AnswerFormat,
    /// Whether it treats that value as a total or as a lead, if a forced value has shown that.
    pub measure: Option<Measure>,
}

#[derive(Clone, Copy)]
pub struct Fit {
    pub score: f32,
    correct_share: f32,
    /// Whether nearly every value on the probed rows is correct.
    pub is_exact: bool,
    /// Whether it may be the intended one, and whether it is also safe to report on.
    is_supported: bool,
    is_reliable: bool,
    /// False for a program that makes a move and the reply in one call.
    pub tries_single_moves: bool,
    /// False for a program that uses values without a traced call or read, so that a move only seems to be missing.
    pub is_trace_complete: bool,
}

/// Returns the best interpretations, the simplest first. There are none if the evidence is too weak.
pub fn select_best(samples: &[Sample], usage: Usage) -> Vec<(Interpretation, Fit)> {
    let score = |candidate| compute_fit(&candidate, samples, usage).map(|fit| (candidate, fit));
    let mut fits: Vec<_> = Interpretation::list_candidates(samples)
        .into_iter()
        .filter_map(score)
        .collect();
    // A wrong transition can make an indirect mapping look legal, but it does not make that mapping's values correct.
    let direct: Vec<_> = fits
        .iter()
        .filter(|(interpretation, _)| interpretation.mapping.is_identity())
        .cloned()
        .collect();
    fits.retain(|(own, own_fit)| {
        let is_comparable = |other: &Interpretation| {
            other.meaning == own.meaning
                && other.turn == own.turn
                && other.mapping.list_slots() == own.mapping.list_slots()
        };
        !direct.iter().any(|(other, fit)| {
            is_comparable(other)
                && fit.correct_share > own_fit.correct_share + MAX_CORRECT_SHARE_DEFICIT
        })
    });
    // Once the measure is known, an unsupported interpretation casts no doubt on the others.
    fits.retain(|(_, fit)| fit.is_supported || usage.measure.is_none());
    let best_score = fits.iter().fold(0.0, |best, (_, fit)| fit.score.max(best));
    fits.retain(|(_, fit)| fit.is_reliable && fit.score >= best_score - AMBIGUITY_MARGIN);
    // In an ordinary table the loop variables repeat the indices, and say less about cells that are never written.
    let is_rolling = |interpretation: &Interpretation| {
        let mut records = samples.iter().flat_map(|sample| &sample.records);
        records
            .next()
            .is_some_and(|record| interpretation.is_rolling(record))
    };
    if !fits
        .iter()
        .all(|(interpretation, _)| is_rolling(interpretation))
    {
        fits.retain(|(interpretation, _)| !is_rolling(interpretation));
    }
    fits
}

/// Returns `None` if the program's use of its values contradicts `interpretation`, and the values are not exact.
fn compute_fit(interpretation: &Interpretation, samples: &[Sample], usage: Usage) -> Option<Fit> {
    let evidence = Evidence::collect(interpretation, samples, usage);
    let Interpretation { turn, meaning, .. } = interpretation;
    let confidence = (evidence.correct.count / FULL_EVIDENCE_COUNT).min(1.0);
    let [correct, explained, legal, gives_answer] = [
        evidence.correct,
        evidence.explained_nonterminal,
        evidence.legal,
        evidence.gives_answer,
    ]
    .map(|ratio| confidence * ratio.get_mean());
    // Any values are correct under an interpretation that makes every state a base case.
    let is_exact = correct >= MIN_EXACT_SHARE && legal.max(gives_answer) >= MIN_CONSISTENT_SHARE;
    let matches_usage = usage
        .measure
        .is_none_or(|measure| measure == meaning.measure && meaning.has_usual_perspective());
    if !matches_usage && !is_exact {
        return None;
    }
    let prior = match turn {
        _ if !meaning.has_usual_perspective() => -UNUSUAL_PENALTY,
        TurnEncoding::Depth => -UNUSUAL_PENALTY,
        TurnEncoding::Flag(..) if legal >= MIN_TURN_FLAG_SHARE => TURN_FLAG_BONUS,
        _ => 0.0,
    };
    let has_tie_rule = matches!(
        (usage.format, meaning.measure),
        (AnswerFormat::Wins, Measure::Wins) | (AnswerFormat::WinsOrTies, Measure::WinsOrTies)
    );
    let is_plausible = explained >= MIN_EXPLAINED_SHARE
        || correct >= MIN_CORRECT_SHARE
        || legal >= MIN_LEGAL_SHARE;
    let is_turn_confirmed = !matches!(turn, TurnEncoding::Counter(..))
        || evidence.correct_after_first_round.get_mean() >= MIN_CORRECT_SHARE;
    let is_supported = is_exact || gives_answer >= MIN_CONSISTENT_SHARE && is_plausible;
    Some(Fit {
        score: evidence.explained.get_mean()
            + CORRECT_WEIGHT * correct
            + GIVES_ANSWER_WEIGHT * gives_answer
            + LEGAL_WEIGHT * legal
            + EXACT_BONUS * f32::from(is_exact)
            + TIE_RULE_BONUS * f32::from(has_tie_rule)
            + prior
            - DROPPED_SCORE_PENALTY * evidence.dropped_score.get_mean()
            - IMPOSSIBLE_PENALTY * evidence.impossible.get_mean(),
        correct_share: correct,
        is_exact,
        is_supported,
        is_reliable: is_exact
            || is_supported && !evidence.has_unexplained_argument && is_turn_confirmed,
        tries_single_moves: evidence.single_move.get_mean() >= MIN_SINGLE_MOVE_SHARE,
        is_trace_complete: evidence.shows_best_move.get_mean() >= MIN_COMPLETE_TRACE_SHARE
            || evidence.shows_best_move.count == 0.0,
    })
}
