package vscodechat

import (
	"bytes"
	"strings"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// A roundCall is a tool call as the model made it. It is the same call as one in the response, under
// another name and id, and is the only place that has a built-in tool's arguments and result.
type roundCall struct {
	name      string
	arguments rawjson.Value
	result    rawjson.Value
}

func readRounds(request *node) []roundCall {
	metadata := request.field("result").field("metadata")
	var calls []roundCall
	for round := range metadata.field("toolCallRounds").each() {
		for call := range round.Get("toolCalls").Items() {
			calls = turns.Append(calls, roundCall{
				name:      extract.Label(call.Get("name")),
				arguments: call.Get("arguments"),
				result:    metadata.get("toolCallResults", string(call.Get("id").Body())),
			})
		}
	}
	return calls
}

// paths returns the files that the call's arguments name.
func (c roundCall) paths() []string {
	arguments := extract.Arguments(c.arguments)
	paths := extract.PatchPaths(arguments.Get("input").Body())
	add := func(v rawjson.Value) {
		path := extract.Label(v)
		if strings.Contains(path, "://") {
			path = parseURI(path).filePath()
		}
		if path != "" {
			paths = turns.Append(paths, path)
		}
	}
	add(arguments.Get("filePath"))
	for replacement := range arguments.Get("replacements").Items() {
		add(replacement.Get("filePath"))
	}
	return paths
}

// edits returns what the call's arguments say that it writes, to the given file unless they name another.
func (c roundCall) edits(path string) []*chroniclev1.Edit {
	arguments := extract.Arguments(c.arguments)
	return append(extract.PatchEdits(arguments.Get("input").Body()), toolcall.Replacements(path, arguments)...)
}

// resultText returns the longest piece of text in a result, and the size of all pieces. A result is a
// tree of the prompt renderer's, of no fixed shape, with its text under these keys.
func resultText(result rawjson.Value) (longest rawjson.String, size int) {
	for _, key := range []string{`"value":`, `"text":`} {
		for rest := []byte(result); ; {
			var found bool
			if _, rest, found = bytes.Cut(rest, []byte(key)); !found {
				break
			}
			if rest = bytes.TrimLeft(rest, " "); !bytes.HasPrefix(rest, []byte(`"`)) {
				continue
			}
			v, _ := rawjson.Parse(rest)
			rest, size = rest[len(v):], size+v.Body().Size()
			if len(v.Body()) > len(longest) {
				longest = v.Body()
			}
		}
	}
	return longest, size
}
