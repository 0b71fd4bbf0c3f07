; The Options API
(pair
  key: (_) @_section value: (object (method_definition name: (_) @name return_type: (_)? @type body: (_) @body) @define.method)
  (#any-of? @_section "methods" "computed"))
(pair
  key: (_) @_section
  value: (object (pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @lambda) @define.method)
  (#any-of? @_section "methods" "computed"))
(variable_declarator
  value: (call_expression
    function: (_) @_define
    arguments: (arguments . (object (method_definition name: (_) @name return_type: (_)? @type body: (_) @body) @define.method)))
  (#any-of? @_define "defineComponent" "defineNuxtComponent" "Vue.extend"))
