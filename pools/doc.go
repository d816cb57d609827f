// Package pools keeps objects for reuse, so that a running program need not
// allocate them. It knows nothing of entities; for those, see ecs.Pool.
//
// # The three pools
//
//   - [Pool], from [New], holds objects of one type. Start here.
//   - [Shared], from [NewShared], holds many kinds of object, chosen by a key.
//   - [Sync], from [NewSync], is a Pool that many goroutines may use at once.
//
// Each hands out a reference to an object, such as a [Ref]. The object is live
// until the reference is recycled, and then idle until it is handed out again.
//
// # By task
//
//   - Say how many to make up front, and how many may be live: [Config], [Overflow].
//   - Prepare an object, and clean it between uses: [Hooks].
//   - See how a pool has been used: [Stats].
//   - Find the right size: [Advise], and package sizes to keep it in a file.
//   - Find what was never given back: [Pool.TrackLeaks].
package pools
