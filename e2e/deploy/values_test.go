package deploy

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/chronicle/chronicle/internal/platform/config"
)

var update = flag.Bool("update", false, "rewrite the settings in values.schema.json")

type schema = map[string]any

// notInChart has the settings of a laptop, and those that the chart must decide.
var notInChart = []string{
	"server", "token", "exclude", "exclude_folders", "exclude_agents", "github", "listen", "peers", "tls",
	"gateway.cert_file", "gateway.key_file", "elasticsearch.ca_file", "redis.ca_file", "embedding.folder", "embedding.cache",
}

// describe returns the schema of a type of settings, and adds the keys of its secrets to secrets.
func describe(setting reflect.Type, key string, secrets schema) schema {
	switch {
	case setting == reflect.TypeFor[time.Duration]():
		return schema{"type": "string", "pattern": `^([0-9.]+(ms|s|m|h))+$`}
	case key == "log_level":
		return schema{"enum": []string{"debug", "info", "warn", "error"}}
	case strings.HasSuffix(key, ".url") && setting.Kind() == reflect.String:
		return schema{"type": "string", "pattern": `^(https?|rediss?)://[^/@]+(/.*)?$`}
	case setting.Kind() == reflect.Slice:
		return schema{"type": "array", "items": describe(setting.Elem(), key, secrets)}
	case setting.Kind() == reflect.Int:
		return schema{"type": "integer", "minimum": 0}
	case setting.Kind() != reflect.Struct:
		return schema{"type": map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Float64: "number"}[setting.Kind()]}
	}
	properties, parent := schema{}, key
	for field := range setting.Fields() {
		name := field.Tag.Get("yaml")
		switch key := strings.TrimPrefix(key+"."+name, "."); {
		case field.Anonymous:
			maps.Copy(properties, describe(field.Type, parent, secrets)["properties"].(schema))
		case name == "-" || slices.Contains(notInChart, key):
		case field.Type == reflect.TypeFor[config.Secret]():
			secrets[key] = schema{"$ref": "#/definitions/secretKey"}
		default:
			properties[name] = describe(field.Type, key, secrets)
		}
	}
	return schema{"type": "object", "additionalProperties": false, "properties": properties}
}

func TestTheSchemaHasEverySetting(t *testing.T) {
	const path = chart + "/values.schema.json"
	have, err := os.ReadFile(path)
	require.NoError(t, err)
	var whole schema
	require.NoError(t, json.Unmarshal(have, &whole))
	definitions, secrets := whole["definitions"].(schema), schema{}
	definitions["config"] = describe(reflect.TypeFor[config.Config](), "", secrets)
	definitions["secrets"] = schema{"type": "object", "additionalProperties": false, "properties": secrets}
	want, err := json.MarshalIndent(whole, "", "  ")
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile(path, append(want, '\n'), 0o644))
		return
	}
	assert.JSONEq(t, string(want), string(have), "run `go test ./e2e/deploy -run Schema -update`")
}

func TestAWrongValueIsNamed(t *testing.T) {
	for value, named := range map[string]string{
		"generateAuthSecret=false":                                 "without authentication",
		"config.elasticsearch.url={elasticsearch:9200}":            "elasticsearch/url",
		"config.elasticsearch.password=in-the-clear":               "password",
		"config.redis.url={redis://:in-the-clear@example.com}":     "redis/url",
		"config.auth.oidc.issuer=https://login.example.com":        "client_id",
		"config.timeouts.request=soon":                             "timeouts/request",
		"config.keep.promt=5":                                      "promt",
		"search.replicas=0":                                        "search/replicas",
		"search.replicas=9":                                        "search.autoscaling.maxReplicas",
		"gateway.resources.limits.memory=lots":                     "limits/memory",
		"mutualTLS.existingSecret=a,mutualTLS.issuerRef.name=b":    "mutualTLS.issuerRef",
		"ingress.enabled=true":                                     "ingress.host",
		"grpcRoute.enabled=true,grpcRoute.parentRefs[0].name=edge": "networkPolicy.grpcFrom",
	} {
		said, err := try(t, "", "helm", template("--values", plain, "--set", value)...)
		require.Error(t, err, value)
		assert.Contains(t, said, named)
	}
	said, _ := try(t, "", "helm", template("--set", "generateAuthSecret=true")...)
	assert.Contains(t, said, "config.elasticsearch.url")
}

func TestASecretGoesOnlyToThoseWhoNeedIt(t *testing.T) {
	objects := render(t, "--values", chart+"/ci/production-values.yaml")
	for role, want := range map[string][]string{
		"gateway": {"REDIS_PASSWORD"}, "insights": {"REDIS_PASSWORD"},
		"ingest": {"AUTH_INGEST_SECRET"}, "search": {"AUTH_INGEST_SECRET", "ELASTICSEARCH_PASSWORD"},
	} {
		var got []string
		for _, variable := range objects["Deployment chronicle-"+role].Spec.Template.Spec.Containers[0].Env {
			if variable.From.Secret != nil {
				got = append(got, strings.TrimPrefix(variable.Name, "CHRONICLE_"))
			}
		}
		assert.Equal(t, want, got, role)
	}
}

func TestTheCollectorHasRoomBelowTheMemoryLimit(t *testing.T) {
	args := template("--values", plain, "--show-only", "templates/deployments.yaml", "--set-json", "ingest.resources.limits.memory=419430400",
		"--set", "search.resources.limits.memory=1.5Gi,insights.resources.limits.memory=1G")
	var limits []string
	for _, match := range regexp.MustCompile(`GOMEMLIMIT, value: (\w+)`).FindAllStringSubmatch(run(t, "helm", args...), -1) {
		limits = append(limits, match[1])
	}
	assert.Equal(t, []string{"192MiB", "300MiB", "1152MiB", "715MiB"}, limits)
}

func TestAGivenCertificateIsUsed(t *testing.T) {
	for value, secret := range map[string]string{"mutualTLS.existingSecret=mine": "mine", "mutualTLS.issuerRef.name=internal": "chronicle-tls"} {
		rendered := run(t, "helm", template("--values", plain, "--set", value)...)
		assert.Contains(t, rendered, `{"secretName":"`+secret+`"}`)
		assert.NotContains(t, rendered, "generated-tls")
	}
}

func TestTheGRPCRouteHasEveryPublicService(t *testing.T) {
	routes := run(t, "helm", template("--values", chart+"/ci/production-values.yaml", "--show-only", "templates/routes.yaml")...)
	for file := range protoregistry.GlobalFiles.RangeFiles {
		for i := 0; file.Package() == "chronicle.v1" && i < file.Services().Len(); i++ {
			service := file.Services().Get(i)
			public := proto.HasExtension(service.Methods().Get(0).Options(), annotations.E_Http)
			assert.Equal(t, public, strings.Contains(routes, "{service: "+string(service.FullName())+"}"), service.FullName())
		}
	}
}
