// Package netplay plays a game online, with rollback. Every peer runs the whole game, and
// only input travels. It links no network library: each transport is a package under it.
//
// By task:
//   - Play alone, on one couch or online: [Start], then [Session.Advance] in each frame.
//   - Know who is in the game: [Seats]. Show the round trip: [Session.Status].
//   - Play a sound once, whatever is rolled back: [OnPredicted], [OnConfirmed].
//   - Find a room's level before joining it: [Ask]. Name a room: [NewCode].
//   - Watch a match again: [Config].Record, then [ReadRecording], [Replay] and [Session.Seek].
//   - Serve rooms from your own program: [NewRelay].
//
// A timeline (timeline.go) plays ticks from records of input, guesses the rest, and
// corrects itself. A driver (local.go, client.go, replay.go) brings it the records and sets its pace.
// A relay's room (room.go) writes each seat's record for each tick once, and sends it to all.
package netplay
