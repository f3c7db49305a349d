//! The filters in a model file.

use super::super::links::Links;
use super::super::scale::Scale;
use super::{Belief, Column, Common, Filters};
use crate::algorithm::State;
use crate::model::kernel::Batch;

impl Filters {
    pub fn save(&self, state: &mut State) {
        let scale = |&Column { scale, .. }: &Column| [scale.per_unit, scale.squares, scale.count];
        let common = |it: &Common| [it.column as f64, it.centre, it.lag, it.last, it.present];
        state.put("means", self.beliefs.iter().flat_map(|belief| belief.mean.0));
        state.put("variances", self.beliefs.iter().flat_map(|belief| belief.variance.0));
        state.put("scales", self.columns.iter().flat_map(scale));
        state.put("common", self.common.iter().flat_map(common));
        state.put("links", self.links.entries().iter().flat_map(|link| link.0));
        state.put("layout", [self.anchored, self.wide].map(f64::from));
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        let (means, variances) = (state.groups("means")?, state.groups("variances")?);
        let belief = |(&mean, &variance)| Belief { mean: Batch(mean), variance: Batch(variance) };
        self.beliefs = means.iter().zip(variances).map(belief).collect();
        let column = |&[per_unit, squares, count]: &[f64; 3]| Column {
            scale: Scale { per_unit, squares, count },
            slot: 0,
        };
        self.columns = state.groups("scales")?.iter().map(column).collect();
        for &[column, centre, lag, last, present] in state.groups("common")? {
            let column = column as usize;
            self.common.push(Common { column, centre, lag, last, present });
            self.columns.get_mut(column).filter(|it| it.slot == 0)?.slot = self.common.len();
        }
        let links = state.groups("links")?.iter().copied().map(Batch).collect();
        self.links = Links::from_entries(links, self.common.len())?;
        [self.anchored, self.wide] = state.numbers("layout")?.map(|flag| flag != 0.0);
        self.fit_scratch();
        let lists_agree = [means.len(), variances.len()] == [self.columns.len(); 2];
        (lists_agree && self.common.len() >= usize::from(self.anchored)).then_some(())
    }
}
