// Package inspect shows a running world in a web page, and lets you change it. The
// page has the pools, the systems' times, the entities and the resources, and can
// pause the game. Beneath it is a JSON API.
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
// through [Inspector.Elapsed] instead. [Inspector.Guard] undoes an edit that makes
// the game panic. To refuse one, give its field a range: `ecs:"min=0,max=3"`.
//
// The world is touched only inside those calls. A request leaves a job in a queue
// and waits; the game does the job, and the request's own goroutine writes the
// answer. With no request waiting, the call takes no lock and allocates nothing.
//
// Whoever reaches the inspector can read and change the whole world. So it answers
// only this machine, unless it is made [WithToken], and never another site's page.
//
// # Values
//
// A struct such as time.Time, with MarshalText and UnmarshalText and no exported or
// embedded field, is shown as its text. A number has what its String method says beside
// it. A colour's text is not multiplied by alpha, so a color.RGBA with a channel above
// its alpha has none, and is shown as {255 0 0 128}. An edit writes through pointers.
//
// # Answers
//
// docs/inspector.md lists the requests. A type is named as for [ecs.World.TypeNamed], or
// by the id in an answer. Times are in seconds. Later releases may add fields.
//
//	status, pause, resume, step
//	            world, tick, step, paused, entities, clock, and undone with count and message
//	pools       a list of name, entities (false for objects), editable, warm, max, maxIdle,
//	            overflow, live, idle, peak, hits, misses, rejected, evicted, disposed,
//	            and advice with verdict, reason, warm, max and maxIdle
//	budget      that pool, after its Configure
//	sizes       a file for sizes.Load, of the editable pools
//	systems     tick; systems with name, last and total; readers with name, event, unread and missed
//	profile     a CPU profile, of 5 seconds unless told, even if the game is stuck
//	archetypes  total; 500 archetypes with components, spares, rows, capacity, rowBytes and
//	            bytes, which leaves out what rows point to; types with id and name
//	entities    total; 50 entities, unless told, with id, pool, enabled and components
//	entity      id, pool, enabled, components (values) and parent; children, targets and
//	            sources, each with more and a list of id, pool and link (a value)
//	enable, disable, despawn, clone
//	            id: the entity's, or its clone's
//	resources   a list of id and name
//	resource    a value
//	edit        text, as it is now shown
//
// A value has a name, type, kind and text. Where they apply it has a note, editable,
// choices, fields that are values in turn, and more, the number of fields left out. The
// kind is struct, list, map, number, bool, string, entity, pool, image, clip, word,
// colour, duration, text or other.
//
// The status's world goes up at each Attach, and differs between runs. Its clock is in
// milliseconds. With ?world=N a request is refused with 409 in any other world, and with
// ?deadline=CLOCK it is refused with 503 after that time. 409 is also for a clone with no
// room and a second profile, and 404 for a dead entity or an unknown pool or type.
//
// Entities are listed in the order of their rows, which takes time for each table. A
// filter by a spare component, or by a pool that shares its table, checks about 32,768
// rows in each Poll, so its count is exact only while the game is paused.
// BenchmarkLastPage measures both.
package inspect
