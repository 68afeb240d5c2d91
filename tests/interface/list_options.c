/* Prints the library's table of options: a line for each, with its facts between tabs. */
#include <gmine/gmine.h>

int main(void)
{
    const gmine_option *option = NULL;
    for (size_t i = 0; (option = gmine_option_at(i)); i++) {
        printf("%s %s\t%s", option->scope, option->name,
               option->value_name ? "takes a value" : "is a switch");
        printf("\tdefault %s", option->default_value ? option->default_value : "none");
        for (const char *const *choice = option->choices; choice && *choice; choice++) {
            printf("\t=%s", *choice);
        }
        printf("\n");
    }
    return 0;
}
