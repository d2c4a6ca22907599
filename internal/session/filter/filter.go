// Package filter carries the fields by which every query and report is narrowed down. In the API they
// are separate fields of each request, so that REST has them as plain query parameters.
package filter

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/chronicle/chronicle/internal/period"
)

// Fields is a filter as someone typed it. An empty field lets everything through.
type Fields struct {
	Since, Until, Tz, Repo, Branch, Agent string
}

// A Request is any request that has the fields.
type Request interface {
	proto.Message
	period.Request
	GetRepo() string
	GetBranch() string
	GetAgent() string
}

// byName returns each field under its name in the API.
func (f *Fields) byName() map[string]*string {
	return map[string]*string{"since": &f.Since, "until": &f.Until, "tz": &f.Tz, "repo": &f.Repo, "branch": &f.Branch, "agent": &f.Agent}
}

// Read asks get for each field, by its name in the API.
func Read(get func(name string) string) (f Fields) {
	for name, value := range f.byName() {
		*value = get(name)
	}
	return f
}

// Of returns a request's filter.
func Of(request Request) Fields {
	return Read(func(name string) string { return request.ProtoReflect().Get(field(request, name)).String() })
}

// Apply replaces a request's filter, and returns the request.
func Apply[R Request](f Fields, request R) R {
	for name, value := range f.byName() {
		request.ProtoReflect().Set(field(request, name), protoreflect.ValueOfString(*value))
	}
	return request
}

func field(request Request, name string) protoreflect.FieldDescriptor {
	return request.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name))
}
