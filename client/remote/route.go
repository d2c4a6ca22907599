package remote

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/internal/auth"
)

// A route is a call in the terms of HTTP.
type route struct {
	method string
	// target is the path and the query.
	target string
	body   proto.Message
}

// routeOf follows an RPC's annotation. The API's bodies are always the whole request.
func routeOf(fullMethod string, request proto.Message) (route, error) {
	var rule *annotations.HttpRule
	if method := auth.Method(fullMethod); method != nil {
		rule, _ = proto.GetExtension(method.Options(), annotations.E_Http).(*annotations.HttpRule)
	}
	var r route
	for method, path := range map[string]string{http.MethodGet: rule.GetGet(), http.MethodPost: rule.GetPost(), http.MethodDelete: rule.GetDelete()} {
		if path != "" {
			r = route{method: method, target: path}
		}
	}
	if r.method == "" {
		return route{}, status.Errorf(codes.Unimplemented, "the gateway does not serve %s", fullMethod)
	}
	query := url.Values{}
	if rule.GetBody() == "" || strings.Contains(r.target, "{") {
		flatten(request.ProtoReflect(), "", query)
	}
	for name := range query {
		if variable := "{" + name + "}"; strings.Contains(r.target, variable) {
			r.target = strings.Replace(r.target, variable, url.PathEscape(query.Get(name)), 1)
			query.Del(name)
		}
	}
	switch {
	case strings.Contains(r.target, "{"):
		return route{}, status.Errorf(codes.InvalidArgument, "%s needs every value in its path", r.target)
	case rule.GetBody() != "":
		r.body = request
	case len(query) > 0:
		r.target += "?" + query.Encode()
	}
	return r, nil
}

// flatten adds a message's fields to a query, nested ones under dotted names.
func flatten(message protoreflect.Message, prefix string, query url.Values) {
	for field, value := range message.Range {
		name := prefix + string(field.Name())
		values := []protoreflect.Value{value}
		if field.IsList() {
			values = values[:0]
			for i := range value.List().Len() {
				values = append(values, value.List().Get(i))
			}
		}
		for _, value := range values {
			if field.Message() == nil {
				query.Add(name, value.String())
				continue
			}
			switch known := value.Message().Interface().(type) {
			case *timestamppb.Timestamp:
				query.Add(name, known.AsTime().Format(time.RFC3339Nano))
			case *durationpb.Duration:
				query.Add(name, known.AsDuration().String())
			default:
				flatten(value.Message(), name+".", query)
			}
		}
	}
}
