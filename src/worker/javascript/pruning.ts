import type { Pruning } from '../parse/grammar.js';

/** No detector looks inside a type, and strings are read from the text. */
export const PRUNING: Pruning = {
  opaque: new Set([
    'type_alias_declaration',
    'interface_declaration',
    'ambient_declaration',
    'function_signature',
    'method_signature',
    'abstract_method_signature',
    'index_signature',
    'implements_clause',
    'type_annotation',
    'type_arguments',
    'type_parameters',
    'type_predicate_annotation',
    'asserts_annotation',
  ]),
  dropped: new Set([
    'string_fragment',
    'escape_sequence',
    'regex_pattern',
    'regex_flags',
    'optional_chain',
    'accessibility_modifier',
    'override_modifier',
    'empty_statement',
    'hash_bang_line',
    'jsx_text',
    'jsx_closing_element',
    'html_character_reference',
  ]),
};
