// Package pools recycles objects under a budget, and knows nothing of entities.
//
// By task:
//
//   - Reuse objects of one type: [New], [Pool], [Ref].
//   - Reuse objects of many kinds under one idle budget: [NewShared].
//   - Share a pool between goroutines: [NewSync].
//   - Set limits: [Config]. Read what happened: [Stats].
//   - Find the right size: [Advise], and package sizes to keep it in a file.
//   - Find what was never given back: [Pool.TrackLeaks].
//
// [Slots], [Rows], [List] and [Budget] are the parts that these pools and
// package ecs are built from. They trust their caller, and only a program that
// builds a new sort of pool needs them.
package pools
