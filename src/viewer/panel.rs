//! The viewer's controls and figures. The panel changes nothing itself: each control gives an `Input`.

use std::path::PathBuf;

use egui::{Color32, Slider, Ui};

use super::plot::StagePlot;
use super::source::Source;
use super::{Game, Input, Viewer};
use crate::{Layers, Tint, View, World};

/// The panel's width, in points.
const WIDTH: f32 = 220.0;
/// How much shorter than the window the panel's contents are, in points.
const VERTICAL_MARGIN: f32 = 70.0;
const HELP: &str = "Drag a body, or orbit. Middle: pan. F: shoot. P: pause. Full stop: step. M: slow. R: reload.";

#[derive(Default)]
pub struct Panel {
    /// The scene files that can be opened. They are listed once, when the panel is first shown.
    scenes: Option<Vec<PathBuf>>,
    plot: StagePlot,
}

impl Panel {
    /// Lays out the panel for one frame, and returns what the user has asked for in it.
    pub fn show(&mut self, context: &egui::Context, viewer: &Viewer<impl Game>) -> Vec<Input> {
        let mut inputs = Vec::new();
        let height = context.content_rect().height() - VERTICAL_MARGIN;
        egui::Window::new("Talus").default_pos([8.0, 8.0]).default_width(WIDTH).resizable(false).show(context, |ui| {
            ui.set_width(WIDTH);
            let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
            area.show(ui, |ui| self.show_contents(ui, viewer, &mut inputs));
        });
        inputs
    }

    fn show_contents(&mut self, ui: &mut Ui, viewer: &Viewer<impl Game>, inputs: &mut Vec<Input>) {
        let status = viewer.game().status();
        if !status.is_empty() {
            ui.strong(status);
        }
        if let Some(message) = viewer.message() {
            ui.colored_label(Color32::LIGHT_RED, message);
        }
        show_time_controls(ui, viewer, inputs);
        ui.separator();
        show_counts(ui, viewer.world());
        self.plot.add(viewer.world().stats());
        self.plot.show(ui, WIDTH);
        ui.separator();
        show_layers(ui, viewer.view(), inputs);
        if let Some(source) = &viewer.source {
            ui.separator();
            self.show_scenes(ui, source, inputs);
        }
        ui.weak(HELP);
    }

    fn show_scenes(&mut self, ui: &mut Ui, source: &Source, inputs: &mut Vec<Input>) {
        let scenes = self.scenes.get_or_insert_with(|| source.neighbors());
        ui.horizontal_wrapped(|ui| {
            for path in scenes {
                let is_open = path.file_name() == source.path().file_name();
                if ui.selectable_label(is_open, path.file_stem().unwrap_or_default().to_string_lossy()).clicked() {
                    inputs.push(Input::Open(path.clone()));
                }
            }
        });
    }
}

fn show_time_controls(ui: &mut Ui, viewer: &Viewer<impl Game>, inputs: &mut Vec<Input>) {
    ui.horizontal(|ui| {
        let mut button = |label: &str, key: char| {
            if ui.button(label).clicked() {
                inputs.push(Input::Key(key, true));
            }
        };
        button(if viewer.is_paused() { "Play" } else { "Pause" }, 'p');
        button("Step", '.');
        if viewer.source.is_some() {
            button("Reload", 'r');
        }
    });
    ui.spacing_mut().slider_width = 120.0;
    let mut speed = viewer.speed;
    if ui.add(Slider::new(&mut speed, 0.01..=2.0).logarithmic(true).text("speed")).changed() {
        inputs.push(Input::Speed(speed));
    }
    if let Some(ticks) = viewer.timeline() {
        let mut tick = viewer.world().finished_tick();
        if ui.add(Slider::new(&mut tick, ticks).clamping(egui::SliderClamping::Edits).text("tick")).changed() {
            inputs.push(Input::Scrub(tick));
        }
    }
}

fn show_counts(ui: &mut Ui, world: &World) {
    let stats = world.stats();
    let particles: u32 = world.particle_sets().filter_map(|set| world.particles(set).ok()).map(|set| set.count()).sum();
    ui.label(format!("{} bodies, {} awake", world.body_count(), stats.awake_bodies));
    ui.label(format!("{} pairs, {} contacts", stats.pairs, stats.contacts));
    ui.label(format!("{} joints, {particles} particles", stats.joints));
    ui.label(format!("{} dispatches, {:.1} MB", stats.dispatches, stats.gpu_bytes as f64 / 1e6));
}

/// Shows a checkbox for each layer, two to a row, and then the choice of tint.
fn show_layers(ui: &mut Ui, view: View, inputs: &mut Vec<Input>) {
    egui::Grid::new("layers").show(ui, |ui| {
        for (index, (name, layer)) in Layers::named().enumerate() {
            let mut is_on = view.shown_layers().contains(layer);
            if ui.checkbox(&mut is_on, name.replace('_', " ")).changed() {
                inputs.push(Input::Layers(view.shown_layers().with(layer, is_on)));
            }
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (name, tint) in Tint::named() {
            if ui.selectable_label(tint == view.shown_tint(), name.replace('_', " ")).clicked() {
                inputs.push(Input::Tint(tint));
            }
        }
    });
}
