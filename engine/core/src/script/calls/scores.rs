//! What a group can be asked once each member has a number: its order, its spread, and samples.
//!
//! The prelude first has the members scored, by a field or by a script's function, and then asks.

use super::groups::{extreme_of, group_handle, member_code, query, query_listing, return_optional};
use super::values::{for_lua, give};
use crate::base::Result;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

lua_calls!(
    fn score_by_field(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        for_sorting: u32,
    ) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, _| match for_sorting {
            0 => groups.score_by(world, id, attribute as usize).map(|_| 0.0),
            _ => groups.score_for_sorting(world, id, attribute as usize).map(|()| 0.0),
        })
    }

    fn clear_scores(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        host.groups.scores.0.clear();
        Ok(0.0)
    }

    /// `index` is a member as a loop lists it.
    fn add_score(host: &mut Host, _: &mut WorldRef, index: u32, score: f64) -> Result<f64> {
        host.groups.scores.0.push((index, score));
        Ok(0.0)
    }

    /// An attribute of one member, of any type.
    fn member_value(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        index: u32,
    ) -> Result<f64> {
        let value = query(host, world_ref, group, |groups, world, id, _| {
            groups.attribute_type(world, id, attribute as usize)?;
            let member = groups.way_to(world, id, index);
            Ok(groups.reader(world, id, attribute as usize).value(&member))
        })?;
        Ok(give(host, for_lua(Some(&value))))
    }

    fn best_scored(host: &mut Host, world_ref: &mut WorldRef, group: usize, greatest: u32) -> Result<f64> {
        query(host, world_ref, group, |groups, _, id, stream| {
            Ok(member_code(groups.members(id), groups.scores.best(extreme_of(greatest), stream)))
        })
    }

    fn draw_scored(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query(host, world_ref, group, |groups, _, id, stream| {
            Ok(member_code(groups.members(id), groups.scores.sample(1, true, stream)?.pop()))
        })
    }

    fn scores_quantile(host: &mut Host, _: &mut WorldRef, share: f64) -> Result<f64> {
        let quantile = host.groups.scores.quantile(share);
        Ok(return_optional(host, quantile))
    }

    fn scores_variance(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        let variance = host.groups.scores.variance();
        Ok(return_optional(host, variance))
    }

    /// A group like another, of all who were scored.
    fn scored_group(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let group = query_listing(host, world_ref, group, |groups, _, id, _| {
            groups.picked(id, &groups.scores.members())
        });
        group_handle(host, group)
    }

    fn first_scored(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        count: f64,
        greatest: u32,
    ) -> Result<f64> {
        let group = query_listing(host, world_ref, group, |groups, _, id, stream| {
            let first = groups.scores.first(count as usize, extreme_of(greatest), stream);
            groups.work += 8 * first.len();
            groups.picked(id, &first)
        });
        group_handle(host, group)
    }

    /// The same by a field, with no scores, where the engine keeps the answer. Otherwise it gives 0.
    fn first_kept(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        count: f64,
        greatest: u32,
    ) -> Result<f64> {
        let kept = query_listing(host, world_ref, group, |groups, world, id, stream| {
            let by = (attribute as usize, extreme_of(greatest));
            let first = groups.leading_members(world, id, by, count as usize, stream);
            first.map(|first| groups.picked(id, &first)).transpose()
        })?;
        kept.map_or(Ok(0.0), |group| group_handle(host, Ok(group)))
    }

    fn sample_scored(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        count: f64,
        replace: u32,
    ) -> Result<f64> {
        let group = query_listing(host, world_ref, group, |groups, _, id, stream| {
            groups.require_room_for_sample(if replace == 0 { 0 } else { count as usize })?;
            let drawn = groups.scores.sample(count as usize, replace != 0, stream)?;
            groups.work += 4 * drawn.len();
            groups.picked(id, &drawn)
        });
        group_handle(host, group)
    }

    /// `weights` is an attribute, or -1.
    fn sample(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        count: f64,
        replace: u32,
        weights: u32,
    ) -> Result<f64> {
        let how = (replace != 0, (weights != u32::MAX).then_some(weights as usize));
        let group = query_listing(host, world_ref, group, |groups, world, id, stream| {
            let drawn = groups.sample(world, id, count as usize, how, stream)?;
            groups.work += 4 * drawn.len();
            groups.picked(id, &drawn)
        });
        group_handle(host, group)
    }
);
