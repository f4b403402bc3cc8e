//! Puts the panels in their places, and carries views to them and requests from them.

use eframe::egui::{self, CentralPanel, Frame, Margin, ScrollArea, Ui};
use faunarium::Session;

use crate::panels::{Files, Legend, Notices, Panel, Plots, Toolbar, World};
use crate::simulation::{Request, Simulation, View};
use crate::theme;
use crate::view2d::Gpu;

/// The whole window.
pub struct Editor {
    simulation: Simulation,
    toolbar: Toolbar,
    left: Vec<Box<dyn Panel>>,
    right: Vec<Box<dyn Panel>>,
    world: World,
    notices: Notices,
}

impl Editor {
    /// Starts playing the session. With no GPU in `creation`, all but the world is still drawn.
    pub fn new(creation: &eframe::CreationContext<'_>, session: Session) -> Self {
        let context = creation.egui_ctx.clone();
        theme::install(&context);
        let gpu = creation.wgpu_render_state.as_ref().map(Gpu::new);
        let simulation = Simulation::start(session, move || context.request_repaint());
        Self {
            toolbar: Toolbar::new(simulation.view()),
            left: vec![Box::new(Legend::new(gpu.as_ref())), Box::new(Files)],
            right: vec![Box::new(Plots)],
            world: World::new(gpu.as_ref()),
            notices: Notices,
            simulation,
        }
    }

    /// What the window is showing.
    pub fn view(&self) -> &View {
        self.simulation.view()
    }

    fn show_panels(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let view = self.simulation.view();
        let width = ui.available_width();
        let bar = Frame::new().fill(theme::PANEL);

        egui::Panel::top("toolbar")
            .frame(bar.inner_margin(Margin::symmetric(16, 10)))
            .show(ui, |ui| self.toolbar.show(ui, view, requests));
        egui::Panel::left("left")
            .frame(bar)
            .default_size(232.0)
            .size_range(180.0..=(width * 0.3).max(180.0))
            .show(ui, |ui| show_column(ui, &mut self.left, view, requests));
        // egui remembers a width for each id. With two ids, maximising the window widens the plots.
        egui::Panel::right(("right", width > 1600.0))
            .frame(bar)
            .default_size(width * 0.25)
            .size_range(220.0..=(width * 0.45).max(220.0))
            .show(ui, |ui| show_column(ui, &mut self.right, view, requests));
        CentralPanel::default().frame(Frame::new().fill(theme::BACKDROP)).show(ui, |ui| {
            self.world.show(ui, view, requests);
            self.notices.show(ui, view, requests);
        });
    }
}

fn show_column(ui: &mut Ui, panels: &mut [Box<dyn Panel>], view: &View, requests: &mut Vec<Request>) {
    ScrollArea::vertical().auto_shrink(false).content_margin(16).show(ui, |ui| {
        for (index, panel) in panels.iter_mut().enumerate() {
            if index > 0 {
                ui.add_space(theme::SECTION_GAP);
            }
            panel.show(ui, view, requests);
        }
    });
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.simulation.refresh();
        let mut requests = Vec::new();
        self.show_panels(ui, &mut requests);
        for request in requests {
            self.simulation.send(request);
        }
    }
}
