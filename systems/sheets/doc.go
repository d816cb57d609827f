// Package sheets loads sprite sheets as pictures and named clips. It links no
// Ebitengine, so a server can load them too.
//
//   - Read the JSON that Aseprite or TexturePacker exports, with its images: [Load].
//   - Cut an image that has no such file into equal cells: [LoadGrid].
//   - Find an animation: [Sheet.Clip].
//
// A load reads the JSON into lists (json.go), checks that tags fit the frames (timeline.go),
// places each frame (frames.go), and then works out the clips (clips.go).
package sheets
