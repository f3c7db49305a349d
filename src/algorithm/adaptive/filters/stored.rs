//! The filters in a model file.

use super::{Common, Filters};
use crate::algorithm::State;
use crate::algorithm::adaptive::column::Column;
use crate::algorithm::adaptive::covariance::Covariance;
use crate::model::kernel::Batch;

impl Filters {
    pub fn save(&self, state: &mut State) {
        let common = |it: &Common| [it.column as f64, it.centre, it.lag, it.recent, it.present];
        state.put("columns", self.columns.iter().flat_map(Column::numbers));
        state.put("common", self.common.iter().flat_map(common));
        for (name, part) in ["variances", "links"].into_iter().zip(self.covariance.parts()) {
            state.put(name, part.iter().flat_map(|batch| batch.0));
        }
        state.put("layout", [self.anchored, self.wide].map(f64::from));
    }

    pub fn restore(&mut self, state: &State) -> Option<()> {
        self.columns = state.groups("columns")?.iter().map(Column::from_numbers).collect();
        for &[column, centre, lag, recent, present] in state.groups("common")? {
            let column = column as usize;
            self.common.push(Common { column, centre, lag, recent, present });
            self.columns.get_mut(column).filter(|it| it.slot == 0)?.slot = self.common.len();
        }
        let batches = |name| Some(state.groups(name)?.iter().copied().map(Batch).collect());
        self.covariance = Covariance::from_parts(batches("variances")?, batches("links")?)?;
        [self.anchored, self.wide] = state.numbers("layout")?.map(|flag| flag != 0.0);
        self.fit_scratch();
        let places = self.covariance.variances().len();
        (places == self.common.len() && places >= usize::from(self.anchored)).then_some(())
    }
}
