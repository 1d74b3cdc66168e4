package functions

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/secrets"
	"github.com/purlin/purlin/settings"
)

func (m *Module) surfaceOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "project.surface", Method: http.MethodGet, Path: "admin/project/developer-surface", Access: op.Configurators,
		Summary: "Get everything that code can be written against, and the active build's functions",
	}, m.surface)
}

func (m *Module) surface(_ context.Context, call *op.Call, _ wire.None) (functionwire.Surface, error) {
	s := functionwire.Surface{
		Contract: link.Contract, Packages: build.Outlines(), Functions: catalog(call.Config),
		Secrets: secrets.Keys(call.Config), Variables: settings.VariableKeys(call.Config),
		Roles: slices.Sorted(maps.Keys(principals.RolesPart.In(call.Config))), Permissions: slices.Sorted(maps.Keys(Permissions(call.Config))),
	}
	for _, name := range functionwire.Command.Enum() {
		k := kinds[name]
		s.Kinds = append(s.Kinds, functionwire.KindTerms{
			Kind: name, DefaultTimeout: k.usualTimeout.Milliseconds(), MaxTimeout: k.longestTimeout.Milliseconds(), Options: k.options(),
		})
	}
	for _, o := range m.dispatcher.Operations() {
		s.Operations = append(s.Operations, functionwire.Operation{Method: o.Method, Path: o.Path, Summary: o.Summary, Access: o.Access.Name, InHooks: o.InHooks})
	}
	module, err := build.ModuleFiles(nil, build.EditorSDK)
	if s.GoMod = module["go.mod"]; err == nil {
		s.Schema, _, err = build.Schema(model.Part.In(call.Config), nil)
	}
	return s, err
}

// options names the SDK's options that set what the kind takes.
func (k kind) options() (names []string) {
	for _, name := range k.takes {
		member, _ := reflect.TypeFor[functionwire.Function]().FieldByName(name)
		switch option := member.Tag.Get("option"); {
		case strings.HasPrefix(option, "sdk."):
			names = append(names, option)
		case name == "AnyAuthenticatedUser":
			names = append(names, "sdk.AnyAuthenticatedUser", "sdk.Permission")
		}
	}
	return slices.Compact(names)
}
