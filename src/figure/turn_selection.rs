//! Which turns of a game a figure shows when it has no room for all of them.

use crate::analysis::Comparison;

/// The maximum number of turns that a figure or its transcript shows of one game.
pub(crate) const MAX_TURNS: usize = 12;
/// The first mistake, the reply to it, and the next move of the player who made it.
pub(super) const DECIDING_TURN_COUNT: usize = 3;

/// Returns up to `limit` indices of a game of `turn_count` turns, the most important first: the deciding turns,
/// the other mistakes of `comparison`, the replies to those, the last turn, and the turns nearest to the first mistake.
pub(crate) fn rank_turns(comparison: &Comparison, turn_count: usize, limit: usize) -> Vec<usize> {
    let mistakes = comparison.mistakes.iter().map(|mistake| mistake.turn);
    let first_mistake = mistakes.clone().next().unwrap_or(0);
    let centre = first_mistake.min(turn_count);
    let nearest =
        (1..=turn_count).flat_map(|distance| [centre.wrapping_sub(distance), centre + distance]);
    let candidates = (first_mistake..first_mistake + DECIDING_TURN_COUNT)
        .chain(mistakes.clone())
        .chain(mistakes.map(|index| index + 1))
        .chain(turn_count.checked_sub(1).filter(|_| turn_count > limit))
        .chain(nearest);
    let mut ranked = Vec::new();
    for index in candidates.filter(|&index| index < turn_count) {
        if ranked.len() == limit {
            break;
        }
        if !ranked.contains(&index) {
            ranked.push(index);
        }
    }
    ranked
}
