; Only C has a node for `...`.
(variadic_parameter) @parameter.rest
