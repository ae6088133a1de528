//! Buffers and textures that are destroyed as soon as nothing can use them.
//!
//! Natively wgpu frees a resource with its last handle. A browser waits for JavaScript's collector, which knows nothing
//! of GPU memory, so there Talus calls `destroy`. That must not come before the submission of an encoder that names the
//! resource, and the application may submit late. So each encoder holds a lease, and a resource that has lost its last
//! handle waits for the leases that were open at that moment.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Whether resources are destroyed explicitly. The unit tests destroy them as a browser does, so that wgpu reports any
/// use of a destroyed resource.
const DESTROYS: bool = super::IN_BROWSER || cfg!(test);
/// A resource that has waited through this many later leases is left to the collector. So an encoder that is never
/// submitted, or a renderer that has stopped drawing, keeps no memory from being freed.
const LONGEST_WAIT: u64 = 1024;

enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
}

/// The open leases of a device, and the resources that wait for them.
#[derive(Default)]
struct Ledger {
    /// Leases are numbered in the order in which they are taken.
    next_lease: u64,
    open_leases: BTreeSet<u64>,
    /// The resources that have lost their last handle, each with the number of the first lease that cannot name it.
    waiting: VecDeque<(u64, Resource)>,
}

/// Decides when the resources of one device are destroyed.
#[derive(Clone, Default)]
pub struct Disposal(Arc<Mutex<Ledger>>);

/// While a lease lives, no resource is destroyed that had a handle when the lease was taken, or that was made later.
pub struct Lease {
    disposal: Disposal,
    number: u64,
}

/// Hands a resource to the disposal when the last handle that shares it goes.
struct Owner {
    disposal: Disposal,
    resource: Option<Resource>,
    is_lent: AtomicBool,
}

/// A wgpu handle, together with a share in the ownership of its resource.
#[derive(Clone)]
pub struct Owned<T> {
    handle: T,
    owner: Option<Arc<Owner>>,
}

pub type Buffer = Owned<wgpu::Buffer>;
/// An array that is kept in a texture: see `texture_buffer`.
pub type TextureBuffer = Owned<wgpu::TextureView>;

impl Disposal {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn owner(&self, resource: impl FnOnce() -> Resource) -> Option<Arc<Owner>> {
        DESTROYS.then(|| Arc::new(Owner { disposal: self.clone(), resource: Some(resource()), is_lent: false.into() }))
    }

    pub fn own_buffer(&self, buffer: wgpu::Buffer) -> Buffer {
        Owned { owner: self.owner(|| Resource::Buffer(buffer.clone())), handle: buffer }
    }

    pub fn own_texture(&self, view: wgpu::TextureView) -> TextureBuffer {
        Owned { owner: self.owner(|| Resource::Texture(view.texture().clone())), handle: view }
    }

    /// Takes a lease, or returns `None` on a platform where nothing is destroyed explicitly.
    pub fn lease(&self) -> Option<Lease> {
        if !DESTROYS {
            return None;
        }
        let mut ledger = self.ledger();
        let number = ledger.next_lease;
        ledger.next_lease += 1;
        ledger.open_leases.insert(number);
        Some(Lease { disposal: self.clone(), number })
    }

    /// Takes a lease that lasts until the encoder has run or has been dropped.
    pub fn lease_for(&self, encoder: &wgpu::CommandEncoder) {
        if let Some(lease) = self.lease() {
            encoder.on_submitted_work_done(move || drop(lease));
        }
    }

    /// Makes a change, and then destroys whatever no open lease can name.
    fn update(&self, change: impl FnOnce(&mut Ledger)) {
        let mut ledger = self.ledger();
        change(&mut ledger);
        let next_lease = ledger.next_lease;
        let oldest_open = ledger.open_leases.first().copied().unwrap_or(next_lease);
        let mut unused = Vec::new();
        while let Some((_, resource)) = ledger.waiting.pop_front_if(|(lease, _)| *lease <= oldest_open) {
            unused.push(resource);
        }
        // A resource that has waited too long is dropped without being destroyed.
        while ledger.waiting.pop_front_if(|(lease, _)| *lease + LONGEST_WAIT < next_lease).is_some() {}
        // Any call into wgpu may end a lease, which takes the lock, so the lock is released first.
        drop(ledger);
        for resource in unused {
            match resource {
                Resource::Buffer(buffer) => buffer.destroy(),
                Resource::Texture(texture) => texture.destroy(),
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.disposal.update(|ledger| {
            ledger.open_leases.remove(&self.number);
        });
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if let Some(resource) = self.resource.take()
            && !*self.is_lent.get_mut()
        {
            self.disposal.update(|ledger| ledger.waiting.push_back((ledger.next_lease, resource)));
        }
    }
}

impl<T> Owned<T> {
    /// Wraps a resource that the application may bind. The resource is never destroyed, since Talus cannot know when
    /// the application has finished with it.
    pub fn lent(handle: T) -> Self {
        Self { handle, owner: None }
    }

    /// Returns the handle for the application to bind. From then on the resource is [lent](Self::lent).
    pub fn lend(&self) -> &T {
        if let Some(owner) = &self.owner {
            owner.is_lent.store(true, Ordering::Relaxed);
        }
        &self.handle
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Owned<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.handle.fmt(f)
    }
}
