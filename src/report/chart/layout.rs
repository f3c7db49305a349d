//! Places a figure's parts on a page, which grows downwards until all the text fits.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::backend::Recorder;
use super::frame::Frame;
use super::legend::Legend;
use super::metrics::Metrics;
use super::pen::Pen;
use super::style::{FAINT_INK, INK};
use super::{Area, ChartError, Drawing, Drawn, Figure, INCH, POINT, Panel, Row, Width};
use crate::report::ReportError;

/// The width of a two-column page's text.
const PAGE_WIDTH: i32 = 7 * INCH;
const ROOMY_COLUMN_WIDTH: i32 = 210 * POINT;
/// Holds three short labels.
const LEAST_PLOT_WIDTH: i32 = 56 * POINT;
const LEAST_PLOT_HEIGHT: i32 = 20 * POINT;

impl Figure {
    /// Lays the figure out for the screen: seven inches wide, or more if it has many columns.
    pub fn draw(&self) -> Result<Drawing, ReportError> {
        let width = PAGE_WIDTH.max(self.columns() as i32 * ROOMY_COLUMN_WIDTH);
        Ok(Grid::new(self, width, &Metrics::screen()).draw()?)
    }

    /// Lays the figure out for print at exactly this width, with no type under 7 pt.
    pub fn draw_at(&self, width: Width) -> Result<Drawing, ChartError> {
        let columns = self.columns();
        let metrics = |width: Width| Metrics::print(width.0 / columns as i32);
        let fits = |&width: &Width| {
            Grid::new(self, width.0, &metrics(width)).plot_width >= LEAST_PLOT_WIDTH
        };
        if !fits(&width) {
            return Err(ChartError::TooNarrow { width, columns, enough: width.wider().find(fits) });
        }
        Grid::new(self, width.0, &metrics(width)).draw()
    }

    fn columns(&self) -> usize {
        self.rows.iter().map(|row| row.panels.len()).max().unwrap_or(0).max(1)
    }

    fn panel(&self, row: usize, column: usize) -> Option<&Panel> {
        self.rows.get(row)?.panels.get(column)
    }

    /// The panels that have one horizontal axis with this one, itself among them.
    fn stack(&self, row: usize, column: usize) -> Vec<&Panel> {
        let shares = |row: usize| self.panel(row, column).is_some_and(|panel| panel.shares_x);
        let top = (0..row).rev().take_while(|&above| shares(above)).last().unwrap_or(row);
        let bottom = (row..self.rows.len()).find(|&row| !shares(row)).unwrap_or(self.rows.len());
        (top..=bottom).filter_map(|row| self.panel(row, column)).collect()
    }

    /// A panel's label for x, unless the panel below says the same.
    fn x_label(&self, row: usize, column: usize) -> &str {
        let panel = &self.rows[row].panels[column];
        let repeated = self.panel(row + 1, column).is_some_and(|it| it.x.label == panel.x.label);
        if panel.shares_x || repeated { "" } else { &panel.x.label }
    }

    /// A panel's label for y, unless the panel on its left says the same.
    fn y_label(&self, row: usize, column: usize) -> &str {
        let label = |column: usize| self.rows[row].panels[column].y.label.as_str();
        if column > 0 && label(column - 1) == label(column) { "" } else { label(column) }
    }
}

/// A figure's frames. All plots are equally wide, and those of a row are level.
struct Grid<'a> {
    figure: &'a Figure,
    metrics: &'a Metrics,
    page_width: i32,
    plot_width: i32,
    /// The room on the left and on the right of each column's plots.
    sides: Vec<(i32, i32)>,
    /// Each row's plot height and frames.
    rows: Vec<(i32, Vec<Frame<'a>>)>,
}

impl<'a> Grid<'a> {
    fn new(figure: &'a Figure, page_width: i32, metrics: &'a Metrics) -> Self {
        let (width, columns) = (page_width - 2 * metrics.margin, figure.columns());
        // A narrow panel is squarer, because its labels do not shrink with it.
        let unit_height = 0.39 * f64::from(width) / columns as f64 + f64::from(36 * POINT);
        let frames = |(index, row): (usize, &'a Row)| {
            let label = |column| figure.y_label(index, column);
            let height = ((row.height * unit_height) as i32).max(LEAST_PLOT_HEIGHT);
            let height = (0..row.panels.len())
                .fold(height, |height, column| Frame::height_for(label(column), height, metrics));
            let frame = |(column, panel)| Frame::new(panel, label(column), height, metrics);
            (height, row.panels.iter().enumerate().map(frame).collect::<Vec<_>>())
        };
        let rows: Vec<_> = figure.rows.iter().enumerate().map(frames).collect();
        let left = |column: usize| {
            rows.iter().filter_map(|row| row.1.get(column)).map(Frame::left).max().unwrap_or(0)
        };
        let sides = (0..columns).map(|column| (left(column), metrics.gap)).collect();
        let mut grid = Self { figure, metrics, page_width, plot_width: 0, sides, rows };
        while grid.fit_width(width) {}
        grid
    }

    /// Shares the width out. Returns whether a label then needed more room on a column's right.
    fn fit_width(&mut self, width: i32) -> bool {
        let columns = self.sides.len() as i32;
        let taken: i32 = self.sides.iter().map(|(left, right)| left + right).sum();
        self.plot_width = ((width - taken - (columns - 1) * self.metrics.gap) / columns).max(POINT);
        let (mut widened, noted) = (false, !self.figure.notes_in_legend());
        for (row, (_, frames)) in self.rows.iter_mut().enumerate() {
            for (column, (frame, (_, right))) in frames.iter_mut().zip(&mut self.sides).enumerate()
            {
                let stack = self.figure.stack(row, column);
                frame.fit_width(self.plot_width, &stack, self.figure.x_label(row, column), noted);
                if frame.right(self.plot_width) > *right {
                    (*right, widened) = (frame.right(self.plot_width) + POINT / 2, true);
                }
            }
        }
        widened
    }

    fn draw(&self) -> Result<Drawing, ChartError> {
        let Self { figure, metrics, .. } = *self;
        let Metrics { margin, gap, .. } = *metrics;
        let width = self.page_width - 2 * margin;
        let title = metrics.title.wrap(&figure.title, width);
        let subtitle = metrics.body.wrap(&figure.subtitle, width);
        let legend = Legend::new(figure, width, metrics);

        let mut bottom = margin;
        let mut take = |height: i32, gap: i32| {
            let top = bottom;
            bottom += if height > 0 { height + gap } else { 0 };
            top
        };
        let title_gap = if subtitle.is_empty() { 3 * gap / 2 } else { POINT };
        let title_top = take(metrics.title.height(&title), title_gap);
        let subtitle_top = take(metrics.body.height(&subtitle), 3 * gap / 2);
        let legend_top = take(legend.height, gap);
        // Each row's top edge of the plots, and its room below them.
        let levels = self.rows.iter().enumerate().map(|(index, (height, frames))| {
            let most = |room: fn(&Frame<'a>) -> i32| frames.iter().map(room).max().unwrap_or(0);
            let (above, below) = (most(Frame::above), most(Frame::below));
            let gap = if index + 1 < self.rows.len() { gap } else { 0 };
            (take(above + height + below, gap) + above, below)
        });
        let levels: Vec<_> = levels.collect();

        let draw = |page: Area| -> Drawn {
            let pen = Pen { page: &page, metrics };
            let style = metrics.title.style(INK, HPos::Left, VPos::Top);
            page.draw_text(&title, &style, (margin, title_top))?;
            let style = metrics.body.style(FAINT_INK, HPos::Left, VPos::Top);
            page.draw_text(&subtitle, &style, (margin, subtitle_top))?;
            // Under a heading the legend keeps to its left edge, and otherwise it is centred.
            let indent = if legend_top > margin { 0 } else { (width - legend.width) / 2 };
            legend.draw(pen, (margin + indent, legend_top))?;
            for ((height, frames), &(top, below)) in self.rows.iter().zip(&levels) {
                let mut x = margin;
                for (frame, &(left, right)) in frames.iter().zip(&self.sides) {
                    let size = (left + self.plot_width, height + below);
                    frame.draw(pen, &page.clone().shrink((x, top), size), below, left)?;
                    x += size.0 + right + gap;
                }
            }
            Ok(())
        };
        let (size, mut elements) = ((self.page_width, bottom + margin), String::new());
        draw(Recorder::new((size.0 as u32, size.1 as u32), &mut elements).into_drawing_area())?;
        Ok(Drawing::new(&figure.title, size, &elements))
    }
}
