// What the host says about the user's passes over one set.
#import types/particle
#import types/public

#uniform request: PassRequest
