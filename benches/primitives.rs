//! The time of each parallel primitive, from recording to the end of its work on the device.

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use talus_physics::internals::{BindGroups, Buffer, Columns, Gpu, Recorder, Scan, Sort, library};
use talus_physics::{AdapterChoice, request_device, wgpu};

/// A buffer of random values that is already on the device.
fn random(gpu: &Gpu, count: u32) -> Buffer {
    let mut rng = fastrand::Rng::with_seed(count.into());
    let values: Vec<_> = (0..count).map(|_| rng.u32(..)).collect();
    let buffer = gpu.upload("values", &values, wgpu::BufferUsages::STORAGE).expect("there is room");
    run(gpu, |_| ());
    buffer
}

fn run(gpu: &Gpu, record: impl FnOnce(&mut Recorder<'_>)) {
    let columns = Columns::default();
    let mut groups = BindGroups::default();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut recorder = Recorder::new(gpu, &columns, &mut groups, &mut encoder);
    record(&mut recorder);
    recorder.finish().and_then(|_| gpu.submit(encoder)).expect("the kernels run");
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device answers");
}

fn primitives(criterion: &mut Criterion) {
    let (device, queue) = pollster::block_on(request_device(&AdapterChoice::Fastest)).expect("there is an adapter");
    let gpu = Gpu::shared(&device, &queue, library()).expect("the device will do");
    let mut group = criterion.benchmark_group("primitives");
    for count in [10_000_u32, 1_000_000] {
        group.sample_size(10).throughput(Throughput::Elements(count.into()));
        let [values, spare_keys, spare_values] = [(); 3].map(|()| random(&gpu, count));
        let scan = Scan::new(&gpu, count).expect("there is room");
        let sort = Sort::new(&gpu, count).expect("there is room");
        group.bench_function(BenchmarkId::new("scan", count), |bencher| {
            bencher.iter(|| run(&gpu, |recorder| scan.record(recorder, &values)))
        });
        group.bench_function(BenchmarkId::new("sort", count), |bencher| {
            let sort =
                |keys| run(&gpu, |recorder| sort.record(recorder, [&keys, &values], [&spare_keys, &spare_values]));
            bencher.iter_batched(|| random(&gpu, count), sort, BatchSize::PerIteration);
        });
    }
}

criterion_group!(benches, primitives);
criterion_main!(benches);
