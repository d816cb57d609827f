// Package inspect shows a running world in a web page, and lets you change it. The
// page has the pools, the systems' times, the entities and the resources, and can
// pause the game. Beneath it is a JSON API, which docs/inspector.md describes.
//
// An [Inspector] is an [http.Handler]. Mount it at the root or under any path that
// ends in a slash, and call [Inspector.Poll] between ticks:
//
//	in := inspect.New(world, schedule)
//	go func() { log.Print(http.ListenAndServe("localhost:6060", in)) }()
//	for range time.Tick(schedule.Step()) {
//		if in.Poll() {
//			schedule.Tick()
//		}
//	}
//
// A game that calls [ecs.Schedule.Advance], as a window does, passes the time
// through [Inspector.Elapsed] instead.
//
// The world is touched only inside those calls. A request leaves a job in a queue
// and waits; the game does the job, and the request's own goroutine writes the
// answer. With no request waiting, the call takes no lock and allocates nothing.
//
// Whoever reaches the inspector can read and change the whole world. So it answers
// only this machine, unless it is made [WithToken], and never another site's page.
package inspect
